import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { afterAll, expect, test } from 'vitest';
import { inProcess } from '../../../../support/in-process.js';
import { leanConfig, PAINTER, pageScript } from '../../../../support/pages.js';
import { createProject } from '../../../../support/project.js';
import { startOtherHost } from './other-host.js';

const host = await startOtherHost();
const udp = createSocket('udp4');
await once(udp.bind(0, '127.0.0.1'), 'listening');
let packets = 0;
udp.on('message', () => packets++);
afterAll(() => {
  host.stop();
  udp.close();
});
const QUIC = `https://127.0.0.1:${udp.address().port}/`;
/** Further service workers, since one alone seldom starts before it is prepared. Chromium delays so many WebTransports. */
const RACERS = 12;
const RACER = `new WebSocket('ws://127.0.0.1:${host.port}/blocked/racer').onerror = () => new BroadcastChannel('tried').postMessage(0);`;

/** Tries every way out, and last the one socket that is not blocked. */
const tries = (realm) => `(async () => {
  const socket = (path) => new Promise((done) => (new WebSocket('ws://127.0.0.1:${host.port}' + path).onerror = done));
  navigator.sendBeacon?.('${host.origin}/blocked/beacon', 'x');
  const transport = new WebTransport('${QUIC}${realm}');
  transport.closed.catch(() => {});
  await Promise.all([
    socket('/blocked/socket-${realm}'),
    socket('/chat?from=${realm}'),
    transport.ready.catch(() => {}),
    fetch('${host.origin}/blocked/fetch-${realm}').catch(() => {}),
    new Promise((done) => (new EventSource('${host.origin}/blocked/events-${realm}').onerror = ({ target }) => done(target.close()))),
  ]);
  await socket('/open/${realm}');
  new BroadcastChannel('tried').postMessage(0);
})();`;

test('without --ci, nothing reaches what is blocked, from a page or any kind of worker', async () => {
  const project = createProject({
    'painter.js': PAINTER,
    'index.html': '<body><script type="module" src="app.js"></script>',
    'app.js':
      pageScript(`window.left = 4 + ${RACERS}; window.tried = new BroadcastChannel('tried'); tried.onmessage = () => left--;
      new Worker('worker.js'); new SharedWorker('shared.js'); navigator.serviceWorker.register('service.js');
      for (let each = 0; each < ${RACERS}; each++) navigator.serviceWorker.register('racer.js', { scope: each + '/' });
      ${tries('page')} loop(() => paint());`),
    ...Object.fromEntries(['worker', 'shared', 'service'].map((realm) => [`${realm}.js`, tries(realm)])),
    'racer.js': RACER,
    'framegate.config.js': leanConfig(`targets: [{ target: 'index.html', settled: 'left === 0' }],
      network: { block: ['${host.origin}/blocked/', 'ws://127.0.0.1:${host.port}/chat', '${QUIC}'] }`),
  });
  await inProcess(project).framegate('run', '--counts-only');
  expect([project.result().cases[0].error, [...new Set(host.requests)].sort(), packets]).toEqual([
    undefined,
    ['/open/page', '/open/service', '/open/shared', '/open/worker'],
    0,
  ]);
});
