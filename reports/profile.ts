import { formatValue } from '../harness/instruments/metric-format.js';
import { TABLES } from '../harness/instruments/metrics.js';
import type { Location } from '../harness/judge/leads.js';
import type { Case } from '../harness/model/result.js';

export interface ProfileTable {
  name: string;
  title: string;
  rows: { name: string; figure: string; share: string; site?: Location }[];
}

/** A case's profile as reports show it, without its empty tables. */
export function profileTables({ profile = {} }: Case): ProfileTable[] {
  return Object.entries(profile).flatMap(([name, rows]) => {
    const { title = name, metric = '' } = TABLES.get(name) ?? {};
    const total = rows.reduce((sum, { value }) => sum + value, 0);
    const shown = rows.map(({ value, ...row }) => ({
      ...row,
      figure: formatValue(metric, value),
      share: `${Math.round((100 * value) / total)}%`,
    }));
    return total > 0 ? { name, title, rows: shown } : [];
  });
}
