// Runs in every window, frame and worker, before the page's first script.
import type { ProbeSettings } from '../model/protocol.js';
import { Driver } from './driver.js';
import { hideHarnessFrames } from './hooks/call-sites.js';
import type { PageHalf } from './instrument.js';
import { Realm } from './realm.js';
import { countLiveWorkers, serveParent, watchWorkers } from './workers.js';

declare const FRAMEGATE_SETTINGS: ProbeSettings;
declare global {
  var __framegate: Driver | undefined;
}

/** Undefined across origins: nothing could step such a frame, so it keeps its real clock and is not measured. */
function parentDriver(): Driver | undefined {
  try {
    return (parent as Window & typeof globalThis).__framegate;
  } catch {
    return undefined;
  }
}

function install(halves: Record<string, PageHalf>): Realm {
  hideHarnessFrames();
  const realm = new Realm(FRAMEGATE_SETTINGS);
  realm.installGraphics(halves);
  watchWorkers(realm);
  if (typeof document === 'undefined') serveParent(realm);
  realm.timeHandlers();
  const freeTime = FRAMEGATE_SETTINGS.isLent ? realm.lend() : undefined;
  if (globalThis.top === globalThis.self) void freeTime?.run();
  Object.defineProperty(globalThis, '__framegate', { value: new Driver(realm, FRAMEGATE_SETTINGS) });
  return realm;
}

function joinParent(host: Driver, halves: Record<string, PageHalf>): void {
  // A frame keeps its window, and so its probe, when it leaves its first empty document.
  const realm = globalThis.__framegate?.realm ?? install(halves);
  const child = host.addFrame(realm);
  const leave = () => {
    host.realm.pending.lostWorkers += countLiveWorkers();
    child.leave();
  };
  addEventListener('pagehide', leave, { once: true });
}

/** The build calls this with the page half of each instrument, by its id. */
export function installProbe(halves: Record<string, PageHalf>): void {
  if (typeof document === 'undefined' || parent === window) {
    install(halves);
  } else {
    const host = parentDriver();
    if (host) joinParent(host, halves);
  }
}
