import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { configSchema } from '../../../../harness/config/config.js';
import { looksLikeLogin } from '../../../../harness/model/login.js';
import { validate } from '../../../../harness/model/validation.js';
import { readLogin, stateFor } from '../../../../harness/targets/login.js';
import { findTargets, loadProject } from '../../../../harness/targets/project.js';
import { remoteSite } from '../../../../harness/targets/remote-site.js';
import { openSite } from '../../../../harness/targets/site.js';
import { SourceFiles } from '../../../../harness/targets/source-files.js';
import { pickStories, readStories } from '../../../../harness/targets/variants.js';
import { openWebServer } from '../../../../harness/targets/web-server.js';
import { createProject } from '../../../support/project.js';

const URL_WITH_PORT = 'http://localhost:{port}';

it.each([
  [{ headers: { Authorization: `Bearer ${undefined}` } }, 'Check that its variable is set'],
  [{ headers: { Authorization: undefined } }, 'check that the variable is set'],
  [{ headers: { A: 'private\nB: c' } }, 'one line'],
  [{ webServer: { command: 'a', url: 'localhost:{port}' } }, 'Expected a URL'],
  [{ targets: [{ target: '/', paths: ['//elsewhere.example/'] }] }, 'within the site'],
  [{ targets: [{ target: '/', paths: ['/a'], stories: true }] }, 'only one of'],
])('refuses %j', (config, message) => {
  expect(() => validate(configSchema, config, 'It')).toThrow(message);
  expect(() => validate(configSchema, config, 'It')).not.toThrow('private');
});

it('takes a target for a path on the server unless it names a file', async () => {
  const project = createProject({
    'page.html': '',
    'framegate.config.js': `export default { webServer: { command: 'a', url: '${URL_WITH_PORT}/health' } }`,
  });
  const targets = ['/', '/tmp', '/shop?a=1', `${URL_WITH_PORT}/b`, project.path('page.html')];
  const found = await findTargets(await loadProject({ cwd: project.root, targets }), project.root);
  expect(found.map(({ kind, name }) => `${kind} ${name}`).join()).toBe(
    'server index,server tmp,server shop-a=1,server b,html page',
  );
  const { root } = createProject();
  await expect(findTargets(await loadProject({ cwd: root, targets: ['/shop'] }), root)).rejects.toThrow('`webServer`');
});

describe('a server that is not ready', () => {
  const open = (settings) => openWebServer({ url: URL_WITH_PORT, ...settings }, { root: createProject().root });

  it('gives the end of its log when it ends, without the secrets of its variables', async () => {
    const command = `node -e "for (let i = 0; i < 99; i++) console.log(i, process.env.API_KEY); process.exit(4)"`;
    await expect(open({ command, env: { API_KEY: 'key-of-the-api-1' } })).rejects.toThrow(
      /exited with status 4 before it answered\. Its log ends:\n {2}84 REDACTED\n.*98 REDACTED\n/s,
    );
  });

  it('hides inherited secrets too, those with a colon, and the login of any URL', async () => {
    vi.stubEnv('API_TOKEN', 'app12:9f3Kq7Lm2Xv81bQz').stubEnv('STORE', 'postgres://app:Xk39fjq7Lm2@db.test/app');
    onTestFinished(() => void vi.unstubAllEnvs());
    const command = 'node -p "[process.env.API_TOKEN, process.env.STORE, process.env.PWD].join(\' \')"';
    await expect(open({ command })).rejects.toThrow(/ends:\n {2}REDACTED postgres:\/\/db\.test\/app \//);
  });

  it('is given up on after its timeout', async () => {
    await expect(open({ command: 'node -e "setInterval(() => {}, 1e3)"', timeout: 50 })).rejects.toThrow(
      /did not answer at http:\/\/localhost:\{port\} within 0.05 s.*listen on `PORT`/s,
    );
  });

  it('is not mistaken for another on its fixed port', async () => {
    const other = createServer((_, response) => response.end());
    await once(other.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => other.close().closeAllConnections());
    const url = `http://127.0.0.1:${other.address().port}`;
    await expect(open({ command: 'node -v', url })).rejects.toThrow(`Something already listens at ${url}`);
  });
});

describe('a saved login', () => {
  const hosts = ['.example.com', 'example.com', 'app.example.com', '.ample.com', 'localhost'];
  const origins = ['https://app.example.com', 'https://example.com', 'http://localhost:3000', 'http://localhost:4000'];
  const state = { cookies: hosts.map((domain) => ({ domain })), origins: origins.map((origin) => ({ origin })) };

  it.each([
    ['https://app.example.com/a', ['.example.com', 'app.example.com'], [origins[0]]],
    ['http://localhost:4000', ['localhost'], [origins[3]]],
    ['http://127.0.0.1:51234', ['localhost'], origins.slice(2)],
    ['https://other.test', [], []],
  ])('gives %s only what is its own', (address, domains, stored) => {
    const { cookies, storage } = stateFor(state, address);
    expect([cookies.map(({ domain }) => domain), storage.map(({ origin }) => origin)]).toEqual([domains, stored]);
  });

  it.each([
    ['missing.json', 'does not exist'],
    ['cut.json', 'is not JSON'],
    ['other.json', 'Expected `cookies` or `origins`'],
  ])('%s gets an error that quotes nothing', async (storageState, message) => {
    const { root } = createProject({ 'cut.json': '{ "cookies": private', 'other.json': '{ "token": "private" }' });
    const error = await readLogin({ storageState }, {}, root, 'http://localhost').catch(String);
    expect([error.includes(message), error.includes('private')]).toEqual([true, false]);
  });
});

it('knows the addresses of login screens', () => {
  const own = 'https://auth.test/';
  const logins = ['/login', '/users/sign_in?a', '/#/signin', '/login.html', 'https://sso.example.com/'];
  const others = ['/', '/authors', '/blogin', '/#/shop?next=/login', '/?from=login', '/lasso'];
  expect([...logins, ...others].filter((path) => looksLikeLogin(new URL(path, own).href, own))).toEqual(logins);
});

it("finds the project's file for a path of a server's", () => {
  const files = ['web/src/lib/Scene.svelte', 'web/public/main.js', 'web/a/x.js', 'web/b/x.js', 'ui/src/Button.tsx'];
  const project = createProject(Object.fromEntries(files.map((file) => [file, ''])));
  const sources = new SourceFiles(project.path('web'), project.path('web'));
  const found = {
    '../../../../src/lib/Scene.svelte': 'src/lib/Scene.svelte',
    'web/src/lib/Scene.svelte': 'src/lib/Scene.svelte',
    [`@fs${project.path('web/src/lib/Scene.svelte')}`]: 'src/lib/Scene.svelte',
    'main.js': 'public/main.js',
    '../../../../ui/src/Button.tsx': '../ui/src/Button.tsx',
    'x.js': undefined,
    '../src/client/main.js': undefined,
    'node_modules/a/x.js': undefined,
  };
  expect(Object.fromEntries(Object.keys(found).map((path) => [path, sources.find(path)]))).toEqual(found);
});

it("names the project's files on a server that framegate did not start, and keeps the paths of others", async () => {
  const { root } = createProject({ 'src/main.js': '', 'site/shop.js': '' });
  const url = 'http://localhost:1/';
  const ofTest = remoteSite(url, undefined, undefined, new SourceFiles(root, root));
  const ofUrl = await openSite({ kind: 'url', path: url, page: {} }, { root }, {});
  for (const site of [ofTest, ofUrl])
    expect(['../src/main.js', '../src/other.js'].map(site.findSource)).toEqual(['src/main.js', '../src/other.js']);
  expect(ofTest.fileOf(`${url}shop.js`)).toBe('site/shop.js');
});

it('reads the stories of an older index, and picks them by id or by title', async () => {
  const stories = {
    a: { id: 'shop--red-car', title: 'Shop', name: 'Red Car' },
    b: { id: 'forms--button', title: 'Forms', name: 'Button' },
    c: { id: 'intro--page', parameters: { docsOnly: true } },
  };
  const read = async (url) => (url.endsWith('/book/stories.json') ? JSON.stringify({ v: 3, stories }) : '<html>');
  const all = await readStories({ url: 'http://localhost/book/', read });
  expect([true, 'Shop/Red', [/button$/g, 'red-']].map((wanted) => pickStories(all, wanted).length)).toEqual([2, 1, 2]);
  expect(() => pickStories(all, ['Shop', 'Shoe'])).toThrow('Shoe matches no story');
  await expect(readStories({ url: 'http://localhost/', read })).rejects.toThrow('no index.json');
});
