import { groups, rollups, sum } from 'd3-array';
import type { Causes, ObjectCause, PartCause, SiteCause, SourceLine } from '../../../model/causes.js';
import { plural } from '../../../model/format.js';
import { seriesName } from '../../../model/object-names.js';
import { isPackagePath } from '../../../model/package-paths.js';
import type { Profile } from '../../../model/result.js';
import { describeObject, joinSeries } from '../../../sources/scene-origins.js';
import type { SourceResolver } from '../../../sources/source-maps.js';
import { linesOf } from '../../../sources/stack-lines.js';
import type { RawDraws, RawResource, RawUse, ResourceReport } from './protocol.js';

type Site = Omit<SiteCause, 'amount'>;
type SceneObject = Omit<ObjectCause, 'amount'>;

/** Some draws, counted over all measured frames. */
export interface Draws {
  site: Site;
  object?: SceneObject;
  draws: number;
}

/** A texture or buffer, with its lines in the original sources. */
export interface Resource extends Pick<RawResource, 'kind' | 'shape' | 'picture' | 'bytes' | 'uploaded'> {
  /** Its own name or else its shape, and the object that it serves where that is needed to tell which it is. */
  title: string;
  of?: string;
  owner?: SceneObject;
  made: Site;
  upload?: Site;
  use?: Omit<RawUse, 'redrawn' | 'sampledBy'> & { redrawn?: { vertices: number; by: Draws[] }; sampledBy?: Draws[] };
}

export interface Resources {
  resources: Resource[];
  alike: { saved: number; vertices: number; by: Draws[] }[];
}

const MOST_ROWS = 100;

async function resolveReport({ resources, alike, positions, stacks }: ResourceReport, sources: SourceResolver) {
  const stackOf = (id: number) => (stacks[id] ?? []).flatMap((index) => positions.slice(index, index + 1));
  // Thousands of resources share a few stacks.
  const lines = new Map<number, Promise<Omit<Site, 'method'>>>();
  const linesAt = (id: number) => lines.get(id) ?? lines.set(id, linesOf(stackOf(id), sources)).get(id);
  const siteOf = async ({ method, stack }: { method: string; stack: number }) => ({
    method,
    ...(await linesAt(stack)),
  });
  const objectOf = async (object: RawDraws['object']) =>
    object &&
    describeObject(object, await Promise.all(object.addedBy.flatMap(stackOf).map((at) => sources.locate(...at))));
  const drawsOf = (rows: RawDraws[]): Promise<Draws[]> =>
    Promise.all(
      rows.map(async (row) => ({ site: await siteOf(row), object: await objectOf(row.object), draws: row.draws })),
    );

  const resolve = async ({ name, isRole, use, upload, ...raw }: RawResource): Promise<Resource> => ({
    ...raw,
    title: name ?? raw.shape,
    of: isRole || name === undefined ? raw.owner?.name : undefined,
    owner: await objectOf(raw.owner),
    made: await siteOf(raw),
    upload: upload && (await siteOf(upload)),
    use: use && {
      ...use,
      redrawn: use.redrawn && { ...use.redrawn, by: await drawsOf(use.redrawn.by) },
      sampledBy: use.sampledBy && (await drawsOf(use.sampledBy)),
    },
  });
  return {
    resources: await Promise.all(resources.map(resolve)),
    alike: await Promise.all(alike.map(async (group) => ({ ...group, by: await drawsOf(group.by) }))),
  };
}

/** Joins the reports of a page's realms, and maps them to original sources. */
export async function resolveResources(reports: ResourceReport[], sources: SourceResolver): Promise<Resources> {
  const realms = await Promise.all(reports.map((report) => resolveReport(report, sources)));
  return { resources: realms.flatMap(({ resources }) => resources), alike: realms.flatMap(({ alike }) => alike) };
}

export const nameOf = ({ title, of }: Pick<Resource, 'title' | 'of'>) => (of ? `${title} of ${of}` : title);

/** The user's line that added the object which it serves, or else the one that made it. */
export function lineOf({ owner, made }: Resource): SourceLine | undefined {
  const line = typeof owner?.origin === 'object' ? owner.origin : (made.via ?? made.at);
  return line && !isPackagePath(line.file) ? line : undefined;
}

/** Resources of one name, or of one numbered series, from one line. The largest comes first in each group. */
export function groupAlike(resources: Resource[]): [Resource, ...Resource[]][] {
  const rows = resources.map((resource) => ({
    resource,
    cause: { name: resource.title, named: true, origin: lineOf(resource) ?? seriesName(resource.of ?? '') },
  }));
  return groups(joinSeries(rows), ({ cause, resource }) => JSON.stringify([cause, resource.kind])).map(([, same]) =>
    same.map(({ resource }) => resource).sort((a, b) => b.bytes.end - a.bytes.end),
  ) as [Resource, ...Resource[]][];
}

/** "position of Mesh (bark) and others, 12 buffers" */
export function nameOfGroup(group: [Resource, ...Resource[]]): string {
  const [{ title, of, kind }] = group;
  if (group.length === 1) return nameOf(group[0]);
  const common = (pick: (resource: Resource) => string) => {
    const [[name] = [''], ...others] = rollups(group, (same) => same.length, pick).sort((a, b) => b[1] - a[1]);
    if (others.length === 0) return name;
    return others.every(([other]) => seriesName(other) === seriesName(name)) ? seriesName(name) : `${name} and others`;
  };
  const name = nameOf({ title: title && common((each) => each.title), of: of && common((each) => each.of ?? '') });
  return `${name}, ${plural(group.length, kind)}`;
}

export function memoryTable(resources: Resource[]): Profile[string] {
  return groupAlike(resources.filter(({ bytes }) => bytes.end > 0))
    .map((group) => {
      const at = lineOf(group[0]);
      const value = sum(group, ({ bytes }) => bytes.end);
      return { name: nameOfGroup(group), value, ...(at && { site: { file: at.file, line: at.line } }) };
    })
    .sort((a, b) => b.value - a.value)
    .slice(0, MOST_ROWS);
}

/** Adds to the causes of uploads and of memory which textures and buffers they went to. */
export function withResourceParts(causes: Causes, resources: Resource[], frames: number): Causes {
  const uploads = (kind: Resource['kind'], phase: 'startup' | 'frame') => (resource: Resource) =>
    resource.kind === kind ? resource.uploaded[phase] : 0;
  const amounts: Record<string, (resource: Resource) => number> = {
    'startup.textureBytes': uploads('texture', 'startup'),
    'startup.bufferBytes': uploads('buffer', 'startup'),
    'startup.bytesKept': ({ bytes }) => bytes.warm,
    'frame.textureBytes': uploads('texture', 'frame'),
    'frame.bufferBytes': uploads('buffer', 'frame'),
    'frame.bytesKept': ({ bytes }) => bytes.end - bytes.warm,
  };
  const named = joinSeries(resources.map((each) => ({ each, cause: { name: nameOf(each), named: true, origin: '' } })));
  const added = Object.entries(amounts).flatMap(([metric, amountOf]) => {
    const divisor = metric.startsWith('frame.') ? frames : 1;
    // One kind, since a rise is told by its largest part, whichever kind that is.
    const parts = rollups(
      named,
      (same) => sum(same, ({ each }) => amountOf(each)),
      ({ cause }) => cause.name,
    )
      .map(([name, total]): PartCause => ({ kind: 'resource', name, amount: total / divisor }))
      .filter(({ amount }) => amount > 0);
    return causes[metric] && parts.length > 0 ? [[metric, { ...causes[metric], parts }]] : [];
  });
  return { ...causes, ...Object.fromEntries(added) };
}
