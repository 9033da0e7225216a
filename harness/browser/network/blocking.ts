// `network.block` for what no page's session can intercept: sockets, and all that shared and service workers ask for.
import pLimit from 'p-limit';
import type { CDPSession, Connection, Page } from 'puppeteer-core';

/** Of two sessions that attach to a target at once, Puppeteer takes one for its own, and drops the target when that ends. */
const inTurn = pLimit(1);

/** Runs in each realm. A blocked socket goes to `deadEnd`, a host and port, and fails as if its server were down. */
function divertSockets(prefixes: string[], deadEnd: string): void {
  const asSocket = (url: string) => url.replace(/^http/, 'ws');
  for (const name of ['WebSocket', 'WebSocketStream', 'WebTransport']) {
    const original = Reflect.get(globalThis, name);
    if (!original) continue;
    const construct = (target: NewableFunction, args: unknown[], newTarget: NewableFunction) => {
      const [address, base] = [String(args[0]), Reflect.get(globalThis, 'location').href];
      if (!URL.canParse(address, base)) return Reflect.construct(target, args, newTarget);
      const url = new URL(address, base);
      const plain = asSocket(url.origin) + url.pathname + url.search;
      const isBlocked = prefixes.some((prefix) => plain.startsWith(asSocket(prefix)));
      return Reflect.construct(
        target,
        isBlocked ? [`${url.protocol}//${deadEnd}/`, ...args.slice(1)] : args,
        newTarget,
      );
    };
    original.prototype.constructor = new Proxy(original, { construct });
    Reflect.set(globalThis, name, original.prototype.constructor);
  }
}

/** The script that blocks the sockets beneath the prefixes, be those http(s) or ws(s). */
export const socketBlocker = (prefixes: string[], deadEnd: string) =>
  `(${divertSockets})(...${JSON.stringify([prefixes, deadEnd])});`;

/**
 * Puppeteer attaches to a service worker only to let it start, which the first session to say so does. `session` is one
 * of Puppeteer's own, and attaches to none from now on. Puppeteer reaches a page through its tab.
 */
export function leaveServiceWorkers(session: CDPSession | Connection): Promise<unknown> {
  const filter = [...['service_worker', 'page'].map((type) => ({ type, exclude: true })), {}];
  return session.send('Target.setAutoAttach', {
    autoAttach: true,
    waitForDebuggerOnStart: true,
    flatten: true,
    filter,
  });
}

/** Calls `prepare` for each shared or service worker while the page is open. What it sends at once precedes the worker. */
export async function followBrowserWorkers(page: Page, prepare: (worker: CDPSession) => void): Promise<void> {
  const browser = await inTurn(() => page.browser().target().createCDPSession());
  const connection = browser.connection();
  // Puppeteer attaches to a shared worker as soon as that is made, and lets it start.
  const onTarget = (event: unknown) => {
    if (Object(event).targetInfo.type === 'shared_worker') connection?.once('sessionattached', prepare);
  };
  connection?.on('Target.targetCreated', onTarget);
  page.once('close', () => {
    connection?.off('Target.targetCreated', onTarget);
    browser.detach().catch(() => {});
  });
  if (connection) await leaveServiceWorkers(connection);
  browser.on('sessionattached', (worker) => {
    prepare(worker);
    worker.send('Runtime.runIfWaitingForDebugger').catch(() => {});
  });
  const filter = [{ type: 'service_worker' }];
  await browser.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter });
}
