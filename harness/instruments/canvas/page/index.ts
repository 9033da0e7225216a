import type { Canvas, Context2d } from '../../../page/graphics/canvas-2d/context.js';
import {
  CANVAS_PROTOTYPES,
  CONTEXT_PROTOTYPES,
  canvas2d,
  context2dOf,
  followCanvas2d,
  path2d,
} from '../../../page/graphics/canvas-2d/index.js';
import { RESET, type Row, SETTINGS } from '../../../page/graphics/canvas-2d/methods.js';
import { CallStacks, type Site } from '../../../page/hooks/call-stacks.js';
import { observation } from '../../../page/hooks/observation.js';
import { after, patchSetter } from '../../../page/hooks/patch.js';
import { StackTable } from '../../../page/hooks/stacks.js';
import type { PageInstrument, PageTools } from '../../../page/instrument.js';
import type { Reading, Sites } from '../protocol.js';
import { emptyTally, type Tally } from '../spec.js';
import { addPixels, dashesIn } from './pixels.js';

const NAMES = Object.keys(emptyTally()) as (keyof Tally)[];
/** So many of these take the time of one call. */
const IN_A_CALL = { dashes: 2, encodedPixels: 5 };

function addCall(tally: Tally, context: Context2d, { kind, covers, glyphs }: Row, args: readonly unknown[]): void {
  tally[kind ? 'canvasDraws' : 'canvasCalls']++;
  if (glyphs) tally.canvasGlyphs += glyphs(args);
  if (!covers) return;
  const shape = covers(context, args);
  tally.canvasCalls += (shape.segments ?? 0) + Math.round(dashesIn(context, shape) / IN_A_CALL.dashes);
  addPixels(tally, context, kind, shape);
}

/** Charges each call site with what the totals gained at its calls. */
class SiteTracer {
  readonly #table = new StackTable();
  readonly stacks = new CallStacks(() => this.#table.capture());
  readonly #sites = new Map<Site, Tally>();
  readonly #seen: Tally;

  constructor(total: Tally) {
    this.#seen = { ...total };
  }

  charge(method: string, total: Tally): void {
    const site = this.stacks.siteOf(method);
    this.stacks.endCall();
    const tally = this.#sites.get(site) ?? emptyTally();
    this.#sites.set(site, tally);
    for (let at = 0; at < NAMES.length; at++) {
      const name = NAMES[at] as keyof Tally;
      tally[name] += total[name] - this.#seen[name];
      this.#seen[name] = total[name];
    }
  }

  take(): Sites {
    const sites = [...this.#sites].map(([{ method, stack }, tally]) => ({
      method,
      stack: this.#table.positionsOf(stack),
      tally,
    }));
    this.#sites.clear();
    return sites;
  }
}

export function install({ options }: PageTools): PageInstrument {
  const total = emptyTally();
  let tracer = options.causes ? new SiteTracer(total) : undefined;
  const count = (name: string, context: Context2d, row: Row, args: readonly unknown[] = []) => {
    addCall(total, context, row, args);
    tracer?.charge(name, total);
  };
  const countPlain = (name: string) => {
    total.canvasCalls++;
    tracer?.charge(name, total);
  };

  followCanvas2d((context, cause) => count(cause, context, RESET));
  canvas2d.subscribe((name, row = {}) => ({
    after(context, _, ...args) {
      total.methods++;
      count(name, context, row, args);
    },
  }));
  path2d.subscribe((name) => ({
    after() {
      total.methods++;
      countPlain(name);
    },
  }));
  for (const path of CONTEXT_PROTOTYPES) {
    for (const name of SETTINGS) {
      patchSetter(path, name, (handle: object, set) => {
        set();
        if (!observation.paused && context2dOf(handle)) countPlain(name);
      });
    }
  }
  for (const path of CANVAS_PROTOTYPES) {
    for (const name of ['toDataURL', 'toBlob', 'convertToBlob']) {
      after(path, name, (canvas: Canvas) => {
        if (observation.paused) return;
        // The CPU encodes the pixels, whichever API drew them.
        const pixels = canvas.width * canvas.height;
        total.canvasDraws++;
        total.canvasReadPixels += pixels;
        // The other two encode while the page is idle, or on another thread.
        if (name === 'toDataURL') total.canvasCalls += Math.round(pixels / IN_A_CALL.encodedPixels);
        tracer?.charge(name, total);
      });
    }
  }

  return {
    beginFrame: () => tracer?.stacks.beginFrame(),
    restart(isReading) {
      tracer = isReading ? new SiteTracer(total) : undefined;
    },
    read: (): Reading => (total.canvasCalls + total.canvasDraws > 0 ? { ...total } : undefined),
    commands: {
      /** Later frames are only studied, and stacks would make them several times slower. */
      takeSites(isLast: boolean): Sites {
        const sites = tracer?.take() ?? [];
        if (isLast) tracer = undefined;
        return sites;
      },
    },
  };
}
