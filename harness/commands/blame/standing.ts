import { resolve } from 'node:path';
import type { Case } from '../../model/result.js';
import type { CaseCounter } from '../../pipeline/case-counter.js';
import { posixPath } from '../../targets/project.js';
import { SIDES, type Sides } from '../../timing/pair.js';
import { Provenance } from '../compare/provenance.js';
import type { Side } from '../compare/sides.js';
import { isCommentary } from './changes/code-lines.js';
import type { Edit } from './changes/edit.js';
import { requiredBy } from './changes/lockfile.js';
import type { Standing } from './search/subsets.js';

/** How likely each edit is to be guilty in one case, from what its two sides loaded and where its counts grew. */
export function findStandings(
  entry: Sides<CaseCounter> & { judged: Case },
  sides: Sides<Side>,
): (edit: Edit) => Standing {
  const loaded = SIDES.flatMap((side) =>
    new Provenance(entry[side].planned.site, sides[side]).files.map((file) => posixPath(sides[side].top, file)),
  );
  const paths = new Set(loaded);
  const packages = new Set(loaded.map((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1]));
  const { top, root } = sides.head;
  const grown = new Set(
    entry.judged.findings
      .filter(({ fails, accepted }) => fails || accepted)
      .flatMap(({ sites = [], objects = [] }) => [
        ...sites,
        ...sites.map(({ via }) => via),
        ...objects.map(({ site }) => site),
      ])
      .flatMap((site) => (site ? `${posixPath(top, resolve(root, site.file))}:${site.line}` : [])),
  );
  return (edit) => {
    if (isCommentary(edit)) return 'inert';
    if (edit.added !== undefined && grown.has(`${edit.path}:${edit.line}`)) return 'suspect';
    const name = edit.package ?? requiredBy(edit);
    return (name === undefined ? paths.has(edit.path) : packages.has(name)) ? 'plain' : 'inert';
  };
}
