import { rollups, sum } from 'd3-array';
import { isPackagePath } from '../model/package-paths.js';
import type { Diagnosis, Finding } from '../model/result.js';

export type Location = NonNullable<Diagnosis['site']>;

/** Something of the user's that a part of a finding points to. */
export interface Lead {
  /** A line that did the work itself, a scene object, or the line from which a package was called. */
  kind: 'line' | 'object' | 'caller';
  key: string;
  site?: Location;
  /** The object, or the method or function that grew most there. */
  name?: string;
  /** For a caller: the package's file. */
  within?: string;
  /** Its part of the finding's rise, from 0 to 1. */
  share: number;
}

export const place = ({ file, line }: Location) => `${file}:${line}`;
export const riseOf = ({ base = 0, head = 0 }: Finding) => head - base;

/** Rows are largest first, so the first of each key stands for it. */
function totalled(rows: Omit<Lead, 'share'>[], counts: number[], whole: number): Lead[] {
  const shared = rows.map((row, index) => ({ ...row, share: (counts[index] ?? 0) / whole }));
  return rollups(
    shared,
    (same) => ({ ...(same[0] as Lead), share: sum(same, ({ share }) => share) }),
    ({ key }) => key,
  )
    .map(([, lead]) => lead)
    .filter(({ key, share }) => key !== '' && share > 0)
    .sort((a, b) => b.share - a.share);
}

/** A finding's leads, best first: the user's own lines, then objects, then callers such as the line that renders. */
export function leadsOf(finding: Finding): Lead[] {
  const { sites = [], objects = [] } = finding;
  const leads = (rows: Omit<Lead, 'share'>[], listed: { count: number; via?: Location }[]) => {
    const counts = listed.map(({ count }) => count);
    // A line's script work includes that of the package beneath it, which has rows too.
    const apart = listed.filter(({ via }) => !via || !sites.some((site) => place(site) === place(via)));
    // Lists are cut short, so their sum may be less than the rise.
    return totalled(
      rows,
      counts,
      Math.max(
        sum(apart, ({ count }) => count),
        riseOf(finding) / 2,
      ),
    );
  };
  const lines = sites.map(({ file, line, name, via }): Omit<Lead, 'share'> => {
    if (via) return { kind: 'caller', key: place(via), site: via, name, within: file };
    return { kind: 'line', key: isPackagePath(file) ? '' : place({ file, line }), site: { file, line }, name };
  });
  const things = objects.map(({ name, site }) => ({
    kind: 'object' as const,
    key: site ? place(site) : name,
    site,
    name,
  }));
  const all = [...leads(lines, sites), ...leads(things, objects)];
  return (['line', 'object', 'caller'] as const).flatMap((kind) => all.filter((lead) => lead.kind === kind));
}
