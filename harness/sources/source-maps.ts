import { posix } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
import { encodedMappings, FlattenMap, isIgnored, sourceContentFor, type TraceMap } from '@jridgewell/trace-mapping';
import type { SourceLine } from '../model/causes.js';
import { messageOf } from '../model/errors.js';
import { isPackagePath } from '../model/package-paths.js';
import { Mappings } from './mappings.js';
import { looksBuilt, type Script, scriptsIn, splitLines, textAt } from './script-text.js';

export interface Sources {
  /** The text served at a URL, if there is any. */
  read(url: string): Promise<string | undefined>;
  /** The project-relative POSIX path of a served URL. */
  fileOf(url: string): string;
}

export interface Located extends SourceLine {
  inPackage: boolean;
  /** The original name of the identifier there, where the map records one. */
  name?: string;
}

interface ServedFile {
  lines: string[];
  scripts: Script[];
  built: boolean;
}

interface LoadedMap {
  map: TraceMap;
  mappings: Mappings;
  /** What the map's sources are relative to. */
  url: string;
  originals: Map<string, Promise<string[] | undefined>>;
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

/** Resolves against the file on disk and not the URL, since a map may point above the folder that is served. */
function sourcePath(source: string, mapFile: string): string {
  // A source is a URL, so bundlers escape what is not ASCII in it.
  const path = decodePath(source).replaceAll('\\', '/');
  // Bundlers such as webpack give paths from the project's root, behind a scheme and a name of their own.
  const fromRoot = /^(?!https?:|file:)[a-z][\w+.-]+:\/\/(?:@[^/]+\/)?[^/]*\/(.*?)(?:\?.*)?$/.exec(path)?.[1];
  if (fromRoot !== undefined) return posix.normalize(fromRoot);
  if (URL.canParse(path)) return path;
  if (/^https?:\/\//.test(mapFile) && URL.canParse(path, mapFile)) return new URL(path, mapFile).href;
  return posix.isAbsolute(path) ? path : posix.join(posix.dirname(mapFile), path);
}

/** Turns positions in served scripts into lines of original source. Each script and map is read once. */
export class SourceResolver {
  private readonly files = new Map<string, Promise<ServedFile>>();
  private readonly maps = new Map<Script, Promise<LoadedMap | undefined>>();
  private readonly unmapped = new Set<string>();
  private readonly faults = new Set<string>();

  constructor(private readonly sources: Sources) {}

  /** `line` and `column` count from 1, as in a stack trace; a CPU profile's count from 0. */
  async locate(url: string, line: number, column: number): Promise<Located> {
    const served = await cached(this.files, url, () => this.readFile(url));
    const script = served.scripts.findLast((each) => each.line < line || (each.line === line && each.column <= column));
    const generated = { ...place(this.sources.fileOf(url)), line, text: textAt(served.lines, line, column) };
    if (!script?.mapLink) {
      if (served.built && !generated.inPackage) this.unmapped.add(generated.file);
      return generated;
    }
    const { mapLink } = script;
    const loaded = await cached(this.maps, script, () => this.readMap(url, mapLink));
    if (!loaded) return generated;

    const firstColumn = line === script.line ? script.column : 1;
    const found = loaded.mappings.originOf(line - script.line, Math.max(column - firstColumn, 0));
    const source = loaded.map.resolvedSources[found?.source ?? -1];
    if (!found || !source) return generated;
    const name = loaded.map.names[found.name];
    const { file, inPackage } = place(sourcePath(source, this.sources.fileOf(loaded.url)));
    const original = await cached(loaded.originals, source, () => this.readOriginal(loaded, source));
    return {
      file,
      line: found.line + 1,
      text: original ? textAt(original, found.line + 1, found.column + 1) : generated.text,
      inPackage: inPackage || generated.inPackage || isIgnored(loaded.map, source),
      ...(name ? { name } : {}),
    };
  }

  /** Why some of the lines located so far are not original ones, and what to do about it. */
  notes(): string[] {
    const [first, ...others] = [...this.unmapped].sort();
    const files = others.length > 0 ? `${first} and ${others.length} more have` : `${first} has`;
    const hint = `${files} no source map, so lines refer to built code. Build with source maps: \`build.sourcemap: true\` in Vite, \`devtool: 'source-map'\` in webpack, \`--sourcemap\` in esbuild.`;
    return [...(first === undefined ? [] : [hint]), ...[...this.faults].sort()];
  }

  private async readFile(url: string): Promise<ServedFile> {
    const text = (await this.sources.read(url)) ?? '';
    const lines = splitLines(text);
    return { lines, scripts: scriptsIn(text), built: looksBuilt(url, lines) };
  }

  private async readMap(scriptUrl: string, link: string): Promise<LoadedMap | undefined> {
    try {
      const inline = link.startsWith('data:');
      const url = inline ? scriptUrl : new URL(link, scriptUrl).href;
      const json = inline ? await (await fetch(link)).text() : await this.sources.read(url);
      if (json === undefined) throw new Error(`${link} is missing`);
      const map = new FlattenMap(json);
      return { map, mappings: new Mappings(encodedMappings(map)), url, originals: new Map() };
    } catch (error) {
      const { file, inPackage } = place(this.sources.fileOf(scriptUrl));
      const fault = `The source map of ${file} cannot be read (${messageOf(error)}), so lines refer to built code. Build it again with source maps, and serve them with it.`;
      if (!inPackage) this.faults.add(fault);
      return undefined;
    }
  }

  private async readOriginal({ map, url }: LoadedMap, source: string): Promise<string[] | undefined> {
    let text: unknown = sourceContentFor(map, source);
    // A map may name any address, so only its own site is asked for a source that it does not embed.
    const address = URL.canParse(source, url) ? new URL(source, url) : undefined;
    if (typeof text !== 'string' && address && address.origin === new URL(url).origin) {
      text = await this.sources.read(address.href);
    }
    return typeof text === 'string' ? splitLines(text) : undefined;
  }
}

const resolvers = new WeakMap<Sources, SourceResolver>();

/** One for each site, so that its loads share what has been read. */
export function resolverFor(site: Sources): SourceResolver {
  const resolver = resolvers.get(site) ?? new SourceResolver(site);
  resolvers.set(site, resolver);
  return resolver;
}
