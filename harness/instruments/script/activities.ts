// The functions that ran, with their places in the original source and the work of each statement.
import { group, least, max } from 'd3-array';
import type { SourceLine } from '../../model/causes.js';
import { isPackagePath } from '../../model/package-paths.js';
import type { Located, SourceResolver } from '../../sources/source-maps.js';
import { addAmounts, fromPage, noAmounts } from './amounts.js';
import type { Execution } from './executions.js';
import type { Name } from './function-names.js';
import type { LoadedScript } from './loaded-scripts.js';
import type { Span } from './parse.js';
import type { Amounts } from './parts.js';
import type { Phase } from './phases.js';
import type { Statement } from './script-function.js';
import type { Sizes } from './sized-steps.js';
import { type AddStep, stepAdder } from './step-amounts.js';

export interface Activity extends Execution {
  name: string;
  at: SourceLine;
  /** Also code that has no file, which is mostly what engines generate. */
  inPackage: boolean;
  own: Amounts;
  statements: Map<Statement, Amounts>;
}

const EXCERPT = 60;

export const holds = ({ start, end }: Span, offset: number) => start <= offset && offset < end;

export function innermost<Item>(items: Item[], spanOf: (item: Item) => Span, offset: number): Item | undefined {
  const around = items.filter((item) => holds(spanOf(item), offset));
  return least(around, (item) => spanOf(item).end - spanOf(item).start);
}

export async function locate(script: LoadedScript, offset: number, sources: SourceResolver): Promise<Located> {
  const { url, startLine, startColumn, parsed } = script;
  const { line, column } = parsed.lines.positionOf(offset);
  if (/^https?:/.test(url))
    return sources.locate(url, startLine + line + 1, column + (line === 0 ? startColumn : 0) + 1, parsed.lines);
  const text = parsed.source.slice(offset, offset + EXCERPT).split('\n')[0] ?? '';
  if (url === '' || /^(blob|data|about):/.test(url)) {
    return { file: url === '' ? '(eval)' : `(${url.split(':')[0]} script)`, line: line + 1, text, inPackage: true };
  }
  // A `sourceURL` comment, as development builds give each module.
  const file = url.replace(/^[\w-]+:\/\/[^/]*\/(\.\/)?|\?.*/g, '');
  return { file, line: line + 1, text, inPackage: isPackagePath(file) };
}

async function describe(execution: Execution, add: AddStep, sources: SourceResolver): Promise<Activity> {
  const { script, code, runs } = execution;
  const original = async (name: Name | undefined) =>
    name && ((await locate(script, name.at, sources)).name ?? name.text);
  // A bundle's top level belongs to no one file, but its last statement is the entry's.
  const start = code.kind === 'script' ? (max(code.steps, ({ statement }) => statement.start) ?? 0) : code.start;
  const { file, line, text, inPackage } = await locate(script, start, sources);
  const names = [await original(code.owner), (await original(code.name)) ?? '(anonymous)'];
  const name = code.kind === 'script' ? '(top level)' : names.filter(Boolean).join('.');
  const [own, statements] = [noAmounts(), new Map<Statement, Amounts>()];
  code.steps.forEach((step, index) => {
    const count = runs[index] ?? 0;
    if (count === 0) return;
    const work = statements.get(step.statement) ?? noAmounts();
    statements.set(step.statement, work);
    for (const total of [own, work]) add(total, step, count);
  });
  return { ...execution, name, at: { file, line, text }, inPackage, own, statements };
}

/** The phase's `charges` say where the built-ins' work goes. */
export async function activitiesOf(phase: Phase, sizes: Sizes, sources: SourceResolver) {
  const { executions, charges } = phase;
  const add = stepAdder(phase, sizes);
  const activities = await Promise.all(executions.map((execution) => describe(execution, add, sources)));
  const byScript = group(activities, ({ script }) => script.hash);
  for (const charge of charges) {
    const activity = innermost(byScript.get(charge.hash) ?? [], ({ code }) => code, charge.offset);
    const statements = [...(activity?.statements.keys() ?? [])];
    const statement = innermost(statements, (each) => each, charge.offset) ?? statements[0];
    const work = statement && activity?.statements.get(statement);
    if (activity && work) for (const total of [activity.own, work]) addAmounts(total, fromPage(charge.slots));
  }
  // V8's order depends on when each script was compiled.
  const order = ({ at, code }: Activity) => `${at.file} ${String(code.start).padStart(10)}`;
  return activities.sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
}
