// The config's `webServer`: one for each tree, which runs while any site uses it.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { WebServer } from '../config/app.js';
import { FramegateError, messageOf } from '../model/errors.js';
import { isSecretName } from '../model/secret-shapes.js';
import type { OwnServer } from '../model/site.js';
import { hideSecrets, noteSecrets } from '../model/url-names.js';
import { withPackagePrograms } from '../system/package-programs.js';
import { ServerProcess } from '../system/server-process.js';
import { SourceFiles } from './source-files.js';
import type { Tree } from './tree.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const POLL_MS = 50;
/** A request fails a moment before the server's last words arrive, and a port is free a moment after its server's end. */
const END_PATIENCE_MS = 300;
const PORT_ADVICE = 'Have the server listen on `PORT` or `{port}`, and put `{port}` in `webServer.url`.';

export interface RunningServer extends OwnServer {
  origin: string;
  sources: SourceFiles;
  /** Each who opened it calls this once. */
  release(): void;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const socket = connect(Number(port || (protocol === 'https:' ? 443 : 80)), hostname.replace(/^\[|\]$/g, ''));
  const connecting = once(socket, 'connect', { signal: AbortSignal.timeout(1000) });
  return connecting.then(Boolean, () => false).finally(() => socket.destroy());
}

function endOfLog({ log }: ServerProcess): string {
  const lines = hideSecrets(log).trim().split(/\r?\n/).slice(-15);
  return log.trim()
    ? `Its log ends:\n${lines.map((line) => `  ${line.slice(0, 300)}`).join('\n')}`
    : 'It printed nothing.';
}

/** Resolves to why the server is not ready, if it is not. A redirect or a refusal is an answer. */
async function ask(url: URL, signal: AbortSignal): Promise<string | undefined> {
  try {
    const { status, body } = await fetch(url, { redirect: 'manual', signal, headers: { accept: 'text/html, */*' } });
    await body?.cancel();
    return status < 500 ? undefined : `status ${status}`;
  } catch (error) {
    return signal.aborted ? 'no reply' : (Object(error).cause?.code ?? messageOf(error));
  }
}

async function untilReady(server: ServerProcess, url: URL, settings: WebServer, tree: Tree): Promise<void> {
  const { command, timeout = DEFAULT_TIMEOUT_MS } = settings;
  const over = new AbortController();
  const giveUp = () => over.abort();
  const deadline = setTimeout(giveUp, timeout);
  tree.signal?.addEventListener('abort', giveUp);
  void server.closed.then(giveUp);
  let why: string | undefined = 'no reply';
  while (why !== undefined && !over.signal.aborted) {
    const now = await ask(url, over.signal);
    if (!over.signal.aborted) why = now;
    if (why !== undefined) await delay(POLL_MS);
  }
  clearTimeout(deadline);
  tree.signal?.removeEventListener('abort', giveUp);
  if (why === undefined) return;
  const copy = tree.copy ? ' It ran in a fresh copy, without the files that git ignores.' : '';
  const [what, remedy] = server.end
    ? [`${server.end} before it answered`, 'Run it by hand, and mend it. It must stay in the foreground.']
    : [
        `did not answer at ${settings.url} within ${timeout / 1000} s (${why})`,
        `${why.startsWith('status') ? 'Mend what fails there.' : PORT_ADVICE} If it is only slow, raise \`webServer.timeout\`.`,
      ];
  throw new FramegateError(`The server \`${command}\` ${what}. ${endOfLog(server)}\n${remedy}${copy}`);
}

/** An address or a path is none, as in `AUTH_TOKEN_URL` and `PWD`. */
const secretsInVariables = (env: NodeJS.ProcessEnv) =>
  Object.entries(env).flatMap(([name, value = '']) =>
    isSecretName(name) && !/^https?:\/\//.test(value) && !existsSync(value) ? value : [],
  );

async function start(settings: WebServer, tree: Tree): Promise<RunningServer> {
  const hasFixedPort = !settings.url.includes('{port}');
  const port = (hasFixedPort && new URL(settings.url).port) || String(await freePort());
  const fill = (text: string) => (tree.copy?.relocate(text) ?? text).replaceAll('{port}', port);
  const url = new URL(settings.url.replaceAll('{port}', port));
  if (hasFixedPort && (await isListening(url)) && (await delay(END_PATIENCE_MS, url).then(isListening))) {
    throw new FramegateError(
      `Something already listens at ${url.origin}, and may serve other code. A comparison runs a server for each revision, so each needs a port of its own. ${PORT_ADVICE}`,
    );
  }
  const cwd = resolve(tree.root, fill(settings.cwd ?? '.'));
  if (!existsSync(cwd)) throw new FramegateError(`\`webServer.cwd\` is ${settings.cwd}, and there is no such folder.`);
  const own = Object.entries(settings.env ?? {}).map(([name, value]) => [name, fill(value)] as const);
  const inherited = tree.copy?.envIn(cwd) ?? withPackagePrograms(process.env, cwd);
  // Some servers would open the user's browser.
  const env = { ...inherited, BROWSER: 'none', ...Object.fromEntries(own), PORT: port };
  noteSecrets(secretsInVariables(env));
  tree.signal?.throwIfAborted();
  tree.onProgress?.(`starting the server: ${settings.command}`);
  const server = new ServerProcess(fill(settings.command), { cwd, env });
  await untilReady(server, url, settings, tree).catch((error) => {
    server.stop();
    throw error;
  });
  server.survey();
  return {
    origin: url.origin,
    sources: new SourceFiles(tree.root, cwd),
    release: () => server.stop(),
    async describe() {
      await Promise.race([server.closed, delay(END_PATIENCE_MS)]);
      return `The server \`${settings.command}\` ${server.end ?? 'is running'}. ${endOfLog(server)}`;
    },
  };
}

/** By the settings, which each run loads anew, and then by the tree's folder. */
const shared = new WeakMap<WebServer, Map<string, { users: number; server: Promise<RunningServer> }>>();

/** The tree's server, which is started unless it runs already. */
export async function openWebServer(settings: WebServer, tree: Tree): Promise<RunningServer> {
  const servers = shared.get(settings) ?? new Map();
  shared.set(settings, servers);
  const entry = servers.get(tree.root) ?? { users: 0, server: start(settings, tree) };
  servers.set(tree.root, entry);
  entry.users++;
  const isLastToLeave = () => --entry.users === 0 && servers.delete(tree.root);
  const server: RunningServer = await entry.server.catch((error: unknown) => {
    isLastToLeave();
    throw error;
  });
  let isHeld = true;
  const release = () => {
    if (isHeld && isLastToLeave()) server.release();
    isHeld = false;
  };
  return { ...server, release };
}
