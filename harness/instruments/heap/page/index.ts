import { letGo } from '../../../page/hooks/held-map.js';
import type { PageInstrument, PageTools } from '../../../page/instrument.js';
import type { PageGrowth, PageWeighing } from '../protocol.js';
import { Dom } from './dom.js';
import { type Grown, Ledger } from './ledger.js';
import { watchBitmaps, watchBlobs, watchBuffers, watchCanvases, watchSounds } from './makers.js';
import { Modules } from './modules.js';

/** So few take too little memory to be worth another collection. */
const FEW_NOTES = 8;

export function install({ options }: PageTools): PageInstrument {
  const ledger = new Ledger(options);
  const modules = new Modules(ledger, options);
  const dom = typeof document === 'undefined' ? undefined : new Dom(ledger);
  const { urls, revoked } = watchBlobs(ledger);
  watchSounds(ledger);
  watchBitmaps(ledger);
  if (options.causes) watchBuffers(ledger);

  const weigh = (): PageWeighing => {
    letGo();
    const hasSwept = ledger.sweep() > FEW_NOTES;
    const { text = 0, textNodes = 0, images = 0 } = dom?.weigh() ?? {};
    const [blobs, media] = [ledger.weigh('blobs'), ledger.weigh('media') + images];
    const weights = { blobs, media, text, modules: modules.weigh() };
    return { weights, noted: ledger.weigh('external'), textNodes, hasSwept, revoked: [...revoked] };
  };
  const forget = (revokedElsewhere: string[]) => {
    for (const url of revokedElsewhere) urls.delete(url);
    revoked.clear();
  };
  let hasWatched = false;
  const watch = () => {
    ledger.watch();
    dom?.watch();
    modules.watch();
    if (hasWatched) return;
    hasWatched = true;
    dom?.hookWrites();
    watchCanvases(ledger);
  };
  const byStack = (grown: Grown[]): PageGrowth[] => {
    const merged = new Map<string, PageGrowth>();
    for (const { stack, bytes, ...name } of grown) {
      if (bytes <= 0) continue;
      const key = `${name.className} ${name.path} ${stack}`;
      const lines = ledger.stacks.positionsOf(stack);
      merged.set(key, { ...name, stack: lines, bytes: bytes + (merged.get(key)?.bytes ?? 0) });
    }
    return [...merged.values()];
  };
  const growth = () => byStack([...modules.growth(), ...ledger.growth(), ...(dom?.growth() ?? [])]);
  return { commands: { weigh, forget, watch, growth, holdings: () => byStack(ledger.list()) } };
}
