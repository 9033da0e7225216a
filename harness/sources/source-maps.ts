import { posix } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
import type { SourceLine } from '../model/causes.js';
import { messageOf } from '../model/errors.js';
import { FUNCTION_SCHEME } from '../model/function-position.js';
import { isPackagePath } from '../model/package-paths.js';
import { urlName } from '../model/url-names.js';
import { collectIfLarge } from '../system/garbage.js';
import { Lines } from './lines.js';
import { type MapFile, type MapSource, readMapFile } from './map-file.js';
import { definedName, isDocument, looksBuilt, type Script, scriptsIn, textAt } from './script-text.js';

export interface Sources {
  /** The text served at a URL, if there is any. */
  read(url: string): Promise<string | undefined>;
  /** The `SourceMap` header that `read` saw for a URL. */
  mapHeaderOf?(url: string): string | undefined;
  /** The project-relative POSIX path of a served URL. */
  fileOf(url: string): string;
  /** The project's file that a map's path stands for, where the map's own place on disk is unknown. */
  findSource?(path: string): string | undefined;
}

export interface Located extends SourceLine {
  inPackage: boolean;
  /** The original name of the identifier there, where the map records one. */
  name?: string;
  /** For a function that was found by its text: what the source calls it. */
  defines?: string;
}

interface ServedFile {
  lines: Lines;
  /** Whether `lines` is a caller's copy. Callers may hold several copies of one script, and one is enough. */
  isShared?: boolean;
  scripts: Script[];
  built: boolean;
  isDocument: boolean;
}

interface LoadedMap extends MapFile {
  /** What the map's sources are relative to. */
  url: string;
  originals: Map<MapSource, Promise<Lines | undefined>>;
  places: Map<string, ReturnType<typeof place>>;
}

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

function place(path: string): { file: string; inPackage: boolean } {
  const start = `/${path}`.lastIndexOf('/node_modules/');
  return { file: path.slice(Math.max(start, 0)), inPackage: isPackagePath(path) };
}

/** Bundlers such as webpack give paths from the project's root, behind a scheme and a name of their own. */
const FROM_ROOT = /^(?!https?:|file:)[a-z][\w+.-]+:\/\/(?:@[^/]+\/)?[^/]*\/(.*?)(?:\?.*)?$/;

/** Resolves against the file on disk and not the URL, since a map may point above the folder that is served. */
function sourcePath(source: string, mapFile: string): string {
  // A source is a URL, so bundlers escape what is not ASCII in it.
  const path = decodePath(source).replaceAll('\\', '/');
  const fromRoot = FROM_ROOT.exec(path)?.[1];
  if (fromRoot !== undefined) return posix.normalize(fromRoot.replace(/^\[project\]\//, ''));
  if (URL.canParse(path)) return path;
  if (/^https?:\/\//.test(mapFile) && URL.canParse(path, mapFile)) return new URL(path, mapFile).href;
  return posix.isAbsolute(path) ? path : posix.join(posix.dirname(mapFile), path);
}

/** Turns positions in served scripts into lines of original source. Each script and map is read once. */
export class SourceResolver {
  /** The scripts and documents that the page has loaded, in which a function is looked for by its text. */
  readonly scripts = new Set<string>();
  private readonly functions = new Map<string, Promise<Located>>();
  private readonly files = new Map<string, Promise<ServedFile>>();
  private readonly maps = new Map<Script, Promise<LoadedMap | undefined>>();
  private readonly paths = new Map<string, string>();
  private readonly unmapped = new Set<string>();
  private readonly faults = new Set<string>();

  constructor(private readonly sources: Sources) {}

  /**
   * `line` and `column` count from 1, as in a stack trace; a CPU profile's count from 0. A caller that holds the
   * script's text passes it as `held`, so that a large one is not kept twice.
   */
  async locate(url: string, line: number, column: number, held?: Lines): Promise<Located> {
    if (url.startsWith(FUNCTION_SCHEME))
      return cached(this.functions, url, () => this.findFunction(url.slice(FUNCTION_SCHEME.length)));
    const served = await cached(this.files, url, () => this.readFile(url));
    if (!served.isShared && held?.text === served.lines.text) {
      served.lines = held;
      served.isShared = true;
      await collectIfLarge(held.text.length);
    }
    const script = served.scripts.findLast((each) => each.line < line || (each.line === line && each.column <= column));
    const generated = { ...place(this.fileOf(url)), line, text: textAt(served.lines, line, column) };
    const readMap = async (link: string | undefined) => {
      if (link !== undefined) return this.readLinkedMap(url, link);
      const beside = generated.inPackage || served.isDocument ? undefined : await this.readMapBeside(url);
      if (!beside && served.built && !generated.inPackage) this.unmapped.add(generated.file);
      return beside;
    };
    const loaded = script && (await cached(this.maps, script, () => readMap(script.mapLink)));
    if (!loaded) return generated;

    const firstColumn = line === script.line ? script.column : 1;
    const found = loaded.mappings.originOf(line - script.line, Math.max(column - firstColumn, 0));
    const source = loaded.sources[found?.source ?? -1];
    if (!found || !source?.resolved) return generated;
    const name = loaded.names[found.name];
    // Resolving drops each `../` that follows a bundler's scheme, which would put a framework's files in the project.
    const named = FROM_ROOT.test(source.written) ? source.written : source.resolved;
    const { file, inPackage } = cached(loaded.places, named, () => this.placeSource(named, loaded.url));
    const original = await cached(loaded.originals, source, () => this.readOriginal(loaded, source));
    return {
      file,
      line: found.line + 1,
      text: original ? textAt(original, found.line + 1, found.column + 1) : generated.text,
      inPackage: inPackage || generated.inPackage || source.isIgnored,
      ...(name ? { name } : {}),
    };
  }

  /** The lines of a served script, as the browser got them. */
  async linesOf(url: string): Promise<Lines> {
    return (await cached(this.files, url, () => this.readFile(url))).lines;
  }

  /** Why some of the lines located so far are not original ones, and what to do about it. */
  notes(): string[] {
    const [first, ...others] = [...this.unmapped].sort();
    const files = others.length > 0 ? `${first} and ${others.length} more have` : `${first} has`;
    const hint = `${files} no source map, so lines refer to built code. Build with source maps: \`build.sourcemap: true\` in Vite, \`devtool: 'source-map'\` in webpack, \`productionBrowserSourceMaps: true\` in Next.js, \`--sourcemap\` in esbuild.`;
    return [...(first === undefined ? [] : [hint]), ...[...this.faults].sort()];
  }

  /** One that is not found, or has lost its name to a minifier, passes for a package's, so that nothing names it. */
  private async findFunction(source: string): Promise<Located> {
    for (const url of this.scripts) {
      const lines = await this.linesOf(url);
      const offset = lines.text.indexOf(source);
      if (offset < 0) continue;
      const { line, column } = lines.positionOf(offset);
      const located = await this.locate(url, line + 1, column + 1);
      if (!this.unmapped.has(located.file)) return { ...located, defines: definedName(located) };
    }
    return { file: '(unknown)', line: 1, text: '', inPackage: true };
  }

  private placeSource(source: string, mapUrl: string): ReturnType<typeof place> {
    const path = sourcePath(source, this.fileOf(mapUrl));
    if (!this.sources.findSource) return place(path);
    const found = this.sources.findSource(path);
    // Frameworks ship maps that lead to the folders of their own repositories, or to code that they generate.
    const isElsewhere = found === undefined && /^(\.\.\/|\[)/.test(path);
    return isElsewhere ? { ...place(path), inPackage: true } : place(found ?? path);
  }

  /** A site looks on the disk for each answer. */
  private fileOf(url: string): string {
    return cached(this.paths, url, () => this.sources.fileOf(url));
  }

  private async readFile(url: string): Promise<ServedFile> {
    const text = (await this.sources.read(url)) ?? '';
    const lines = new Lines(text);
    // The header wins over a comment, as in a browser.
    const header = isDocument(text) ? undefined : this.sources.mapHeaderOf?.(url);
    const scripts = scriptsIn(lines).map((script) => ({ ...script, mapLink: header ?? script.mapLink }));
    return { lines, scripts, built: looksBuilt(url, lines), isDocument: isDocument(text) };
  }

  private async readMap(scriptUrl: string, link: string): Promise<LoadedMap> {
    const inline = link.startsWith('data:');
    const url = inline ? scriptUrl : new URL(link, scriptUrl).href;
    const file = await readMapFile(async () => {
      const json = inline ? await (await fetch(link)).text() : await this.sources.read(url);
      if (json === undefined) throw new Error(`${urlName(link)} is missing`);
      return json;
    });
    return { ...file, url, originals: new Map(), places: new Map() };
  }

  /** Bundlers call these hidden maps. A server may answer for one that is not there with any page. */
  private async readMapBeside(scriptUrl: string): Promise<LoadedMap | undefined> {
    const link = scriptUrl.replace(/^(https?:[^?#]*\.[cm]?js)(?=[?#]|$)/, '$1.map');
    return link === scriptUrl ? undefined : this.readMap(scriptUrl, link).catch(() => undefined);
  }

  private async readLinkedMap(scriptUrl: string, link: string): Promise<LoadedMap | undefined> {
    try {
      return await this.readMap(scriptUrl, link);
    } catch (error) {
      const { file, inPackage } = place(this.fileOf(scriptUrl));
      const fault = `The source map of ${file} cannot be read (${messageOf(error)}), so lines refer to built code. Build it again with source maps, and serve them with it.`;
      // A build may rename a script and its map, and leave the link as it was.
      const beside = await this.readMapBeside(scriptUrl);
      if (!inPackage && !beside) this.faults.add(fault);
      return beside;
    }
  }

  private async readOriginal({ url }: LoadedMap, { resolved, content }: MapSource): Promise<Lines | undefined> {
    if (content !== undefined) return new Lines(content);
    // A map may name any address, so only its own site is asked for a source that it does not embed.
    const address = URL.canParse(resolved, url) ? new URL(resolved, url) : undefined;
    const text = address?.origin === new URL(url).origin ? await this.sources.read(address.href) : undefined;
    return text === undefined ? undefined : new Lines(text);
  }
}

const resolvers = new WeakMap<Sources, SourceResolver>();

/** One for each site, so that its loads share what has been read. */
export function resolverFor(site: Sources): SourceResolver {
  const resolver = resolvers.get(site) ?? new SourceResolver(site);
  resolvers.set(site, resolver);
  return resolver;
}
