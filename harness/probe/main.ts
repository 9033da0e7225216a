// Runs in every window, frame and worker, before the page's first script.
import type { ProbeSettings } from '../model/protocol.js';
import { Child, sendTo } from './child.js';
import { Driver } from './driver.js';
import { Realm } from './realm.js';
import { serveParent, watchWorkers } from './workers.js';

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

function install(): Realm {
  const realm = new Realm(FRAMEGATE_SETTINGS);
  realm.installGraphics();
  watchWorkers(realm);
  if (typeof document === 'undefined') serveParent(realm);
  realm.timeHandlers();
  Object.defineProperty(globalThis, '__framegate', { value: new Driver(realm, FRAMEGATE_SETTINGS) });
  return realm;
}

function joinParent(host: Realm): void {
  // A frame keeps its window, and so its probe, when it leaves its first empty document.
  const realm = globalThis.__framegate?.realm ?? install();
  const child = new Child(sendTo(realm));
  addEventListener('pagehide', () => child.leave(), { once: true });
  host.children.push(child);
  host.activity.version++;
}

if (typeof document === 'undefined' || parent === window) {
  install();
} else {
  const host = parentDriver()?.realm;
  if (host) joinParent(host);
}
