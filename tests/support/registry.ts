import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterFile } from './cleanup.js';
import { createProject } from './project.js';

/** The tarball of a package, given as its manifest with `sources` (path to content). */
export function pack({ sources, ...manifest }) {
  const files = Object.entries({ 'package.json': JSON.stringify(manifest), ...sources });
  const { root } = createProject(Object.fromEntries(files.map(([path, text]) => [`package/${path}`, text])));
  return execFileSync('tar', ['-czf', '-', 'package'], { cwd: root });
}

/** An npm registry on loopback with just these packages. `env` points npm, pnpm and Yarn at it, with empty caches. */
export async function startRegistry(packages) {
  const requests = [];
  const documents = new Map();
  const server = createServer((request, response) => {
    const body = documents.get(decodeURIComponent(request.url));
    requests.push(request.url);
    response.writeHead(body ? 200 : 404).end(body ?? '{}');
  }).listen(0, '127.0.0.1');
  afterFile(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  for (const name of new Set(packages.map((each) => each.name))) {
    const versions = packages
      .filter((each) => each.name === name)
      .map(({ sources, ...manifest }) => {
        const tarball = pack({ sources, ...manifest });
        const path = `/${name}/-/${name.split('/').at(-1)}-${manifest.version}.tgz`;
        const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
        documents.set(path, tarball);
        return [manifest.version, { ...manifest, dist: { tarball: url + path, integrity } }];
      });
    const tags = { latest: versions.at(-1)[0] };
    documents.set(`/${name}`, JSON.stringify({ name, 'dist-tags': tags, versions: Object.fromEntries(versions) }));
  }
  const home = createProject();
  const env = {
    npm_config_registry: url,
    pnpm_config_registry: url,
    pnpm_config_update_notifier: 'false',
    YARN_REGISTRY: url,
    YARN_CACHE_FOLDER: home.path('yarn'),
    YARN_DISABLE_SELF_UPDATE_CHECK: 'true',
    npm_config_noproxy: '127.0.0.1',
    npm_config_update_notifier: 'false',
    npm_config_cache: home.path('npm'),
    XDG_CACHE_HOME: home.path('cache'),
    XDG_DATA_HOME: home.path('data'),
    XDG_STATE_HOME: home.path('state'),
  };
  return { env, requests };
}
