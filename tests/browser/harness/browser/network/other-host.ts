import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

export const SECRETS = {
  token: 'tok-5ecret-in-query',
  bearer: 'bearer-5ecret-in-header',
  cookie: 'cookie-5ecret-from-server',
  password: 'pa55word-in-userinfo',
};

const BYTES = Buffer.from(Array.from({ length: 256 }, (_, index) => index));
const EMBEDDABLE = { 'cross-origin-resource-policy': 'cross-origin', 'cross-origin-embedder-policy': 'credentialless' };
const FRAME = `<script>fetch('/in-frame').then((reply) => reply.text()).then((text) => parent.postMessage(text, '*'))</script>`;

function replyTo({ url, headers, method }, sent) {
  const { pathname, searchParams } = new URL(url, 'http://host');
  const [, from, to] = /(\d+)-(\d+)/.exec(headers.range ?? '') ?? [];
  const replies = {
    '/module.js': () => [200, { 'content-type': 'text/javascript' }, 'export default "module";'],
    '/packed': () => [200, { 'content-encoding': 'gzip' }, gzipSync('unpacked é')],
    '/moved': () => [302, { location: `/packed?access_token=${SECRETS.token}` }],
    '/bytes': () => [206, { 'content-range': `bytes ${from}-${to}/256` }, BYTES.subarray(+from, +to + 1)],
    '/style.json': () => [200, {}, JSON.stringify({ tiles: `/tile?key=${searchParams.get('key')}` })],
    '/tile': () => (searchParams.get('key') === SECRETS.token ? [200, {}, 'tile'] : [403, {}]),
    '/private': () => [200, { 'set-cookie': `id=${SECRETS.cookie}` }, headers.authorization ? 'private' : 'refused'],
    '/query': () => [200, {}, `${method} ${sent}`],
    '/closed': () => [200, { 'access-control-allow-origin': 'https://elsewhere.example' }, 'closed'],
    '/frame.html': () => [200, { 'content-type': 'text/html', ...EMBEDDABLE }, FRAME],
  };
  return replies[pathname]?.() ?? [200, {}, pathname.slice(1)];
}

/** A second loopback server that stands for a CDN. `requests` has the path of all that reached it. */
export async function startOtherHost() {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    // A load beside this one has the time to ask too.
    if (request.url === '/in-worker') await delay(1000);
    const [status, headers, body] = replyTo(request, (await request.toArray()).join(''));
    const cors = {
      'access-control-allow-origin': request.headers.origin ?? '*',
      'access-control-allow-credentials': 'true',
      'access-control-expose-headers': 'content-range',
    };
    response.writeHead(status, { ...cors, ...headers }).end(body);
  });
  server.on('upgrade', (request, socket) => {
    requests.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { port, origin: `http://127.0.0.1:${port}`, requests, stop: () => server.close().closeAllConnections() };
}
