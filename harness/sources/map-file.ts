import { encodedMappings, FlattenMap } from '@jridgewell/trace-mapping';
import { collectIfLarge } from '../system/garbage.js';
import { Mappings } from './mappings.js';

export interface MapSource {
  /** As the map spells it. */
  written: string;
  /** With the map's `sourceRoot`. */
  resolved: string;
  isIgnored: boolean;
  content: string | undefined;
}

/** What is needed of a source map. */
export interface MapFile {
  sources: MapSource[];
  names: string[];
  mappings: Mappings;
}

async function parse(json: string) {
  await collectIfLarge(json.length);
  // A server may put a line before the JSON, so that no page can run it as a script.
  const map = new FlattenMap(json.replace(/^\uFEFF?(\)\]\}'[^\n{]*)?/, ''));
  const sources = map.resolvedSources.map((resolved, index): MapSource => {
    const text: unknown = map.sourcesContent?.[index];
    const content = typeof text === 'string' ? text : undefined;
    return {
      written: map.sources[index] ?? '',
      resolved,
      isIgnored: map.ignoreList?.includes(index) === true,
      content,
    };
  });
  return { sources, names: map.names, encoded: encodedMappings(map) };
}

/** It reads the JSON itself, so that nothing holds the text once it is parsed. Rejects if that is no source map. */
export async function readMapFile(readJson: () => Promise<string>): Promise<MapFile> {
  const { sources, names, encoded } = await parse(await readJson());
  await collectIfLarge(encoded.length);
  return { sources, names, mappings: new Mappings(encoded) };
}
