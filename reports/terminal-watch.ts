// What a watch prints around each run's report.
import { formatChange } from '../harness/instruments/metric-format.js';
import type { SaveChange } from '../harness/judge/save-changes.js';
import { plural } from '../harness/model/format.js';
import type { Case, Run } from '../harness/model/result.js';
import { type Line, padding, styled, widthOf } from './terminal-text.js';
import { relativeChange } from './wording.js';

const MOST = { files: 3, cases: 4, moves: 6, movesOfSeveral: 2 };
const VERDICTS = { pass: 'passes', fail: 'fails', new: 'has no baseline', error: 'cannot be measured' };

export const KEYS = [
  ['a, Enter', 'measure every case anew, and clear the filter'],
  ['r', 'measure the filtered cases anew'],
  ['f', 'measure the failed cases anew'],
  ['u', 'update the baselines of the filtered cases'],
  ['p', "filter by a part of a case's id"],
  ['q', 'quit'],
] as const;

export const helpLines = (): Line[] => [
  [],
  [styled('bold', 'Watch usage')],
  ...KEYS.map(([key, does]) => [styled('dim', '  press '), styled('bold', key), styled('dim', ` to ${does}`)]),
];

export function startLines(title: string, files: string[], filter: readonly string[]): Line[] {
  const rest = files.length > MOST.files ? ` and ${files.length - MOST.files} more` : '';
  const filters = filter.length > 0 ? `  (filter: ${filter.slice(0, MOST.files).join(', ')})` : '';
  return [[styled('cyan', title), `  ${files.slice(0, MOST.files).join(', ')}${rest}`, styled('dim', filters)], []];
}

export function doubtLines({ id, findings }: Pick<Case, 'id' | 'findings'>): Line[] {
  const { message = '' } = findings.find(({ fails }) => fails) ?? {};
  return [[styled('yellow', `? ${id}`), `   ${message} `, styled('dim', 'Counting it again, to find the cause.')], []];
}

function caseLines({ id, before, now, moves, hasNewPicture }: SaveChange, most: number): Line[] {
  const turn = !now ? 'is gone' : !before ? 'is new' : before !== now && `now ${VERDICTS[now]}`;
  const remarks = [turn, hasNewPicture && 'looks different'].filter(Boolean).join(', and ');
  const shown = moves.slice(0, most);
  const width = Math.max(...shown.map(({ metric }) => widthOf([metric])));
  const rest = moves.length > most ? `  and ${plural(moves.length - most, 'more count')}` : '';
  return [
    [`  ${id} `, styled('bold', remarks)],
    ...shown.map(({ metric, from, to }, index) => [
      `    ${metric}`,
      padding([metric], width + 2),
      styled(to > from ? 'red' : 'green', `${formatChange(metric, from, to)}  ${relativeChange(from, to) ?? ''}`),
      styled('dim', index === most - 1 ? rest : ''),
    ]),
  ];
}

/** With `tables`, nothing is left out. */
export function changeLines(changes: SaveChange[], run: Run, tables = false): Line[] {
  if (changes.length === 0)
    return run.verdict === 'error' ? [] : [[], [styled('dim', 'Since the last save: no count changed.')]];
  const weight = ({ before, now, moves }: SaveChange) => Number(before !== now) + Number(moves.length > 0) * 2;
  const shown = changes.toSorted((a, b) => weight(b) - weight(a)).slice(0, tables ? undefined : MOST.cases);
  const most = tables ? Number.POSITIVE_INFINITY : changes.length > 1 ? MOST.movesOfSeveral : MOST.moves;
  const rest = changes.length - shown.length;
  return [
    [],
    [styled('bold', 'Since the last save')],
    ...shown.flatMap((change) => caseLines(change, most)),
    ...(rest > 0 ? [[styled('dim', `  and ${plural(rest, 'more case')}`)]] : []),
  ];
}

/** `verdict` is absent after a run that was cancelled. */
export function waitingLines(verdict: Run['verdict'] | undefined, hasKeys: boolean): Line[] {
  const badge = styled(
    verdict ? (verdict === 'pass' ? 'green' : 'red') : 'yellow',
    (verdict ?? 'cancelled').toUpperCase(),
  );
  const keys = `  press ${verdict === 'fail' ? 'u to update the baselines, ' : ''}h for help, q to quit`;
  return [[], [badge, '  Waiting for file changes...'], ...(hasKeys ? [[styled('dim', keys)]] : [])];
}
