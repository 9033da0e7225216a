import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
import type { CheckedConfig } from '../config/config.js';
import type { Content, Site } from '../model/site.js';
import { urlName } from '../model/url-names.js';
import { fileWithin } from '../system/file-within.js';
import { isWithin, upwards } from '../system/paths.js';
import { AnswerLog } from './answers.js';
import { type Bundle, type BundleContext, bundle, GENERATED, needsBundling } from './bundle.js';
import { bundleDocument, wrapEntry } from './documents.js';
import { readLogin } from './login.js';
import { type PageTarget, posixPath, type Target } from './project.js';
import { remoteSite } from './remote-site.js';
import { type Server, startServer } from './server.js';
import { SourceFiles } from './source-files.js';
import type { Tree } from './tree.js';
import { openWebServer } from './web-server.js';

const encodePath = (path: string) => path.split('/').map(encodeURIComponent).join('/').replaceAll('%40', '@');

/** The server sends nothing that is hidden or outside its folder. */
const isServable = (folder: string, file: string) =>
  isWithin(folder, file) && !/(^|\/)\./.test(posixPath(folder, file));

/** Whether a page's root-relative URLs lead to files of its own folder, as a built site's and a Vite project's do. */
function treatsFolderAsRoot(page: string): boolean {
  const links = readFileSync(page, 'utf8').matchAll(/(?:src|href)=["']?(\/[^"'\s>?#]+)/g);
  return [...links].some(([, path = '']) => fileWithin(dirname(page), decodePath(path)));
}

/** Serves a target from a tree, bundling whatever a browser could not load as it is. */
class LocalSite implements Site {
  url = '';
  readonly answers = new AnswerLog((path, destination) => this.#route(path, destination));
  readonly served = this.answers.served;
  readonly inputs = new Set<string>();
  readonly #context: BundleContext;
  readonly #generated = new Map<string, Content>();
  readonly #prepared = new Map<string, Promise<Content>>();
  /** Packages outside the served folders whose modules refer to files beside them. */
  readonly #mounts: string[] = [];
  /** The folder that URL paths are counted from. */
  readonly #top: string;
  /** The target's own folder. */
  readonly #home: string;
  #server: Server | undefined;
  #appPage: string | undefined;

  constructor(target: Target, tree: Tree, config: CheckedConfig) {
    const path = resolve(tree.root, target.path);
    const home = target.kind === 'folder' ? path : dirname(path);
    this.#home = home;
    this.#top = target.kind !== 'folder' && isServable(tree.root, path) ? tree.root : home;
    const isOwnRoot = target.kind === 'html' && treatsFolderAsRoot(path);
    const roots = new Set(target.kind !== 'html' ? [this.#top] : isOwnRoot ? [home, this.#top] : [this.#top, home]);
    const folders = [...roots].flatMap((root) => [root, join(root, 'public')]);
    this.#context = { tree, config, folders, urlOf: (file) => this.#urlOf(file), mappedNames: new Set() };
  }

  get importsWithQuery(): boolean | undefined {
    return this.#context.importsWithQuery;
  }

  async open(target: Target): Promise<this> {
    const file = resolve(this.#context.tree.root, target.path);
    let start = target.kind === 'folder' ? '/' : `/${posixPath(this.#top, file)}`;
    if (target.kind === 'scenario' || target.kind === 'script') {
      const code = `import * as all from ${JSON.stringify(`./${basename(file)}`)}; __framegate.scenario.register(all.default);`;
      const entry = target.kind === 'script' ? { file } : { code, folder: dirname(file), name: `${GENERATED}.js` };
      const { html, ...made } = await wrapEntry(entry, this.#context);
      // Beside its script, so that relative URLs mean what they seem to.
      start = start.replace(/[^/]*$/, `${GENERATED}.html`);
      this.#adopt(made).set(start, { body: html });
    } else {
      this.#appPage = target.kind === 'folder' ? fileWithin(file, 'index.html') : file;
      if (this.#appPage && target.page.path === undefined && !target.page.stories)
        await this.#prepare(this.#appPage, 'document');
    }
    this.#server = await startServer(this.answers.answer);
    const path = target.kind === 'scenario' ? undefined : target.page.path;
    this.url = new URL(path ?? '', this.#server.origin + encodePath(start)).href;
    return this;
  }

  async read(url: string): Promise<string | undefined> {
    const content = this.#isOwn(url)
      ? (this.served.get(pathOf(url)) ?? (await this.#route(pathOf(url), '')))
      : undefined;
    if (!content) return undefined;
    const bytes = 'file' in content ? await readFile(content.file) : content.body;
    return typeof bytes === 'string' ? bytes : new TextDecoder().decode(bytes);
  }

  fileOf(url: string): string {
    if (!this.#isOwn(url)) return urlName(url);
    const path = pathOf(url);
    const file = this.#find(path);
    const isBundled = file !== undefined && !/\.html?$/i.test(file) && 'body' in (this.served.get(path) ?? {});
    return file && !isBundled ? posixPath(this.#context.tree.root, file) : `${GENERATED}/${basename(path)}`;
  }

  close(): void {
    this.#server?.close();
  }

  #isOwn(url: string): boolean {
    return url.startsWith(`${this.#server?.origin}/`);
  }

  #urlOf(file: string): string {
    if (isServable(this.#top, file)) return encodePath(`/${posixPath(this.#top, file)}`);
    const folder = upwards(dirname(file)).find((each) => existsSync(join(each, 'package.json'))) ?? dirname(file);
    if (!this.#mounts.includes(folder)) this.#mounts.push(folder);
    return encodePath(`/${GENERATED}/${this.#mounts.indexOf(folder)}/${basename(folder)}/${posixPath(folder, file)}`);
  }

  /** The folders that may hold a URL's file, in order, each with the path to look for. */
  #placesOf(path: string): [folder: string, wanted: string][] {
    const [, index, rest = ''] = new RegExp(`^/${GENERATED}/(\\d+)/[^/]+(/.*)`).exec(path) ?? [];
    const mount = index === undefined ? undefined : this.#mounts[Number(index)];
    if (mount) return [[mount, rest]];
    const places = this.#context.folders.map((folder): [string, string] => [folder, path]);
    // To a page in a subfolder, its own public/ seems to lie beside it.
    const start = `/${posixPath(this.#top, this.#home)}/`;
    if (path.startsWith(start)) places.push([join(this.#home, 'public'), path.slice(start.length - 1)]);
    return places;
  }

  #find(path: string): string | undefined {
    const { tree } = this.#context;
    for (const [folder, wanted] of this.#placesOf(path)) {
      const plain = join(folder, wanted);
      const mapped = /[\\/]\./.test(wanted) ? plain : (tree.mapFile?.(plain) ?? plain);
      for (const candidate of [plain, join(plain, 'index.html')]) tree.onRead?.(candidate);
      const file =
        mapped !== plain
          ? fileWithin(dirname(mapped), basename(mapped))
          : (fileWithin(folder, wanted) ?? fileWithin(folder, `${wanted}/index.html`));
      if (file) return file;
    }
    return undefined;
  }

  async #route(path: string, destination: string): Promise<Content | undefined> {
    // Static hosts send about.html for /about, and a route of a single-page app has no file of its own.
    const isAppRoute = destination === 'document' && !basename(path).includes('.') && !path.includes('/.');
    const file = this.#find(path) ?? (isAppRoute ? (this.#find(`${path}.html`) ?? this.#appPage) : undefined);
    return this.#generated.get(path) ?? (file === undefined ? undefined : this.#prepare(file, destination));
  }

  #prepare(file: string, destination: string): Promise<Content> {
    const isDocument = /\.html?$/i.test(file) && ['document', 'iframe'].includes(destination);
    const isCode = destination === 'worker' || (destination === 'script' && /\.(m?ts|[jt]sx)$/.test(file));
    if (!isDocument && !isCode) return Promise.resolve({ file });
    const name = `part-${this.#prepared.size}`;
    const content = this.#prepared.get(file) ?? (isDocument ? this.#document(file, name) : this.#script(file, name));
    this.#prepared.set(file, content);
    return content;
  }

  async #document(file: string, name: string): Promise<Content> {
    this.#context.tree.onRead?.(file);
    const made = await bundleDocument(await readFile(file, 'utf8'), file, name, this.#context);
    if (made) this.#adopt(made);
    return made ? { body: made.html } : { file };
  }

  async #script(file: string, name: string): Promise<Content> {
    if (!(await needsBundling({ file }, this.#context))) return { file };
    return this.#adopt(await bundle({ file }, name, this.#context)).get(`/${GENERATED}/${name}.js`) ?? { file };
  }

  #adopt({ files, inputs }: Bundle): Map<string, Content> {
    for (const [path, body] of files) this.#generated.set(path, { body });
    for (const input of inputs) this.inputs.add(input);
    return this.#generated;
  }
}

const pathOf = (url: string) => decodePath(new URL(url).pathname);

/** The address of a target that another server sends, which is at `origin` for a path. */
function addressOf({ path, page }: PageTarget, origin = ''): string {
  // A Storybook's address may name its folder without the last slash.
  const start = page.stories
    ? (origin + path).replace(/[?#].*/s, '').replace(/(?<=[^/]\/[^/.]+)$/, '/')
    : origin + path;
  return page.path === undefined ? start : new URL(page.path, start).href;
}

export async function openSite(target: Target, tree: Tree, config: CheckedConfig): Promise<Site> {
  if (target.kind === 'scenario') return new LocalSite(target, tree, config).open(target);
  const loginAt = (address: string) => readLogin(target.page, config, tree.copy?.workingRoot ?? tree.root, address);
  if (target.kind === 'url') {
    // The server may send this project's build, or another's.
    const sources = new SourceFiles(tree.root, tree.root);
    const findSource = (path: string) => sources.at(path) ?? path;
    return { ...remoteSite(addressOf(target), await loginAt(addressOf(target))), findSource };
  }
  const { webServer } = config;
  if (target.kind === 'server' && webServer) {
    // The port matters only where it is fixed, and a login that cannot be read need not wait for the server.
    const login = await loginAt(webServer.url.replaceAll('{port}', '0'));
    const server = await openWebServer(webServer, tree);
    return remoteSite(addressOf(target, server.origin), login, server);
  }
  const login = await loginAt('http://127.0.0.1:0');
  return Object.assign(await new LocalSite(target, tree, config).open(target), { login });
}
