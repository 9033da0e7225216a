import type { Case, Run } from '../../harness/model/result.js';
import { profileTables } from '../profile.js';
import { type Child, h } from './dom.js';
import { lineLink, section } from './parts.js';
import { table } from './table.js';

export function profileSection(run: Run, each: Case): Child {
  const cards = profileTables(each).map(({ title, rows }) =>
    h(
      'div',
      'card',
      table({
        label: title,
        headings: [title, 'Line', 'Amount', 'Share'],
        firstFigure: 2,
        rows: rows.map(({ name, site, figure, share }) => [name, site && lineLink(run, site), figure, share]),
      }),
    ),
  );
  return cards.length > 0 && section('profile', 'Profile', 'Where the cost goes, largest first.', cards);
}
