import { diagnosesOf } from '../harness/judge/diagnoses.js';
import { place } from '../harness/judge/leads.js';
import { plural } from '../harness/model/format.js';
import type { Case, Diagnosis } from '../harness/model/result.js';
import { briefly, evidenceOf, sentenceOf } from './diagnosis.js';
import { hanging, heightOf, type Line, styled, widthOf, wrap } from './terminal-text.js';
import { clip, plainLine } from './wording.js';

const INDENT = 6;
/** In columns. It bounds how many items are tried, of what may be thousands. */
const SHORTEST_ITEM = 12;

/** As many whole items as `most` rows hold, and a count of the rest. */
export function listLines(items: string[], width: number, most: number): Line[] {
  for (let count = Math.min(items.length, Math.ceil((most * width) / SHORTEST_ITEM)); count > 0; count--) {
    const rows: string[] = [];
    for (const item of [...items.slice(0, count), ...(count < items.length ? [`${items.length - count} more`] : [])]) {
      const fits = rows.length > 0 && INDENT + widthOf([`${rows.at(-1)}; ${item}`]) <= width;
      rows.push(fits ? `${rows.pop()}; ${item}` : item);
    }
    const lines = rows.flatMap((row) => wrap(row, INDENT, width));
    if (lines.length <= most || count === 1) return lines;
  }
  return [];
}

function diagnosisLines(diagnosis: Diagnosis, each: Case, width: number, room: number, evidenceRows: number): Line[] {
  const at = diagnosis.site ? plainLine(place(diagnosis.site)) : '';
  // The case, its metrics and the count of other causes take a row each.
  const sentenceRows = Math.min(room - 3, 6);
  const sentence = clip(plainLine(sentenceOf(diagnosis)), Math.max(40, sentenceRows * (width - 20) - at.length));
  const [[indent = '', first = ''] = [], ...rest] = hanging(at ? `${at}  ${sentence}` : sentence, 4, width);
  const start = typeof first === 'string' ? first : first.text;
  const lead = start.startsWith(at) ? [styled('cyan', at), start.slice(at.length)] : [start];
  const evidence = evidenceOf(diagnosis, each).map((finding) => clip(briefly(finding, each), 2 * (width - 20)));
  const dim = (line: Line) => line.map((span) => (typeof span === 'string' ? span : styled('dim', span.text)));
  return [[indent, ...lead], ...rest, ...listLines(evidence, width, evidenceRows).map(dim)];
}

/** Cases that fail alike, told by the worst of them, in `room` rows if its largest cause fits in those. */
export function failureLines([each, ...others]: [Case, ...Case[]], width: number, room: number): Line[] {
  const diagnoses = diagnosesOf(each);
  const names = others.map(({ id, scenario }) => id.replace(`${scenario}/`, ''));
  const likewise = listLines(
    names.map((name, index) => (index === 0 ? `likewise ${name}` : name)),
    width,
    1,
  ).map(([, ...rest]) => ['    ', ...rest]);
  const told = (count: number, evidenceRows: number): Line[] => [
    [styled('red', `✗ ${each.id}`)],
    ...diagnoses.slice(0, count).flatMap((diagnosis) => diagnosisLines(diagnosis, each, width, room, evidenceRows)),
    ...(count < diagnoses.length
      ? [[styled('dim', `    …and ${plural(diagnoses.length - count, 'more cause')} in the report`)]]
      : []),
    ...likewise,
  ];
  const whole = told(diagnoses.length, Number.isFinite(room) ? 2 : room);
  if (heightOf(whole, width) <= room) return whole;
  let count = 1;
  while (count < diagnoses.length && heightOf(told(count + 1, 1), width) <= room) count++;
  return told(count, 1);
}
