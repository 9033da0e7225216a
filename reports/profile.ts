import { formatValue } from '../harness/instruments/metric-format.js';
import { TABLES } from '../harness/instruments/metrics.js';
import type { Location } from '../harness/judge/leads.js';
import type { Case } from '../harness/model/result.js';

export interface ProfileTable {
  title: string;
  /** The metric whose unit the values have. */
  metric: string;
  rows: { name: string; value: number; part: number; figure: string; share: string; site?: Location }[];
}

/** A part of a whole, from 0 to 1, as "42%". */
export const formatPart = (part: number) => (part > 0 && part < 0.005 ? '<1%' : `${Math.round(100 * part)}%`);

/** A case's profile as reports show it, without its empty tables. */
export function profileTables({ profile = {}, head }: Case): ProfileTable[] {
  return Object.entries(profile).flatMap(([name, rows]) => {
    const { title = name, metric = '' } = TABLES.get(name) ?? {};
    const listed = rows.reduce((sum, { value }) => sum + value, 0);
    // A table may list only its largest rows.
    const total = Math.max(listed, head?.metrics[metric] ?? 0);
    const shown = rows.map((row) => ({
      ...row,
      part: row.value / total,
      figure: formatValue(metric, row.value),
      share: formatPart(row.value / total),
    }));
    return listed > 0 ? { title, metric, rows: shown } : [];
  });
}
