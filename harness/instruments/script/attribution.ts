// Shares a phase's work out among the user's statements and the packages' functions.
import { rollups, sum } from 'd3-array';
import { type CodeCause, lineRow, type SourceLine } from '../../model/causes.js';
import type { Profile } from '../../model/result.js';
import type { SourceResolver } from '../../sources/source-maps.js';
import { type Activity, locate } from './activities.js';
import type { CallGraph, Owner } from './call-graph.js';
import type { Amounts, Part } from './parts.js';

const MOST_ROWS = 30;
const MOST_CALLERS = 8;
/** A function's row lists this many of its lines, if each has this share of its work. */
const LINES = { most: 5, share: 0.03 };

/** A statement of the user's. */
export interface UserLine {
  activity: Activity;
  at: SourceLine;
  shape: number;
  own: Amounts;
  /** The top level of a bundle holds its packages' statements too. */
  inPackage: boolean;
}

export async function userLinesOf({ activities }: CallGraph, sources: SourceResolver): Promise<Map<Owner, UserLine>> {
  const lines = new Map<Owner, UserLine>();
  for (const activity of activities.filter(({ inPackage }) => !inPackage)) {
    for (const [statement, own] of activity.statements) {
      const { file, line, text, inPackage } = await locate(activity.script, statement.start, sources);
      lines.set(statement, { activity, at: { file, line, text }, shape: statement.shape, own, inPackage });
    }
  }
  return lines;
}

/** The packages' work, by whom it is for. */
function workBeneath(graph: CallGraph, part: Part): Map<Owner, number> {
  const beneath = new Map<Owner, number>();
  for (const activity of graph.activities.filter(({ inPackage }) => inPackage)) {
    for (const [owner, share] of graph.ownersOf(activity)) {
      beneath.set(owner, (beneath.get(owner) ?? 0) + share * activity.own[part]);
    }
  }
  return beneath;
}

/** `scale` turns the phase's totals into the metric's unit. */
export function codeCauses(graph: CallGraph, lines: Map<Owner, UserLine>, part: Part, scale: number): CodeCause[] {
  const beneath = workBeneath(graph, part);
  // A large bundle has a hundred thousand of these, and V8 makes an object several times larger if it is spread.
  const statements = [...lines].map(([owner, { activity, at, shape, own, inPackage }]): CodeCause => {
    const { name } = activity;
    const amount = (own[part] + (inPackage ? 0 : (beneath.get(owner) ?? 0))) * scale;
    if (inPackage) return { name, at, shape, amount, kind: 'function', callers: [] };
    return { name, at, shape, amount, kind: 'line', ownOps: beneath.has(owner) ? own.ops * scale : undefined };
  });
  const functions = graph.activities
    .filter(({ inPackage }) => inPackage)
    .map((activity): CodeCause => {
      const amount = activity.own[part] * scale;
      const callers = [...graph.ownersOf(activity)].flatMap(([owner, share]) => {
        const line = lines.get(owner);
        return line && !line.inPackage ? { at: line.at, amount: amount * share } : [];
      });
      callers.sort((a, b) => b.amount - a.amount).splice(MOST_CALLERS);
      const shape = activity.code.steps.reduce((mixed, { statement }) => (mixed + statement.shape) | 0, 0);
      return { kind: 'function', name: activity.name, at: activity.at, shape, amount, callers };
    });
  return [...statements, ...functions].filter((cause) => cause.amount > 0 || (cause.kind === 'line' && cause.ownOps));
}

/** A row for each function of the user's, with the package code beneath it, and for package code that runs by itself. */
export function tableOf(graph: CallGraph, lines: Map<Owner, UserLine>, part: Part, scale: number): Profile[string] {
  const own = graph.activities.filter(({ inPackage }) => !inPackage).map((each) => [each, each.own[part]] as const);
  const beneath = workBeneath(graph, part);
  const scaled = (amount: number) => Math.round(amount * scale * 100) / 100;
  const linesIn = (activity: Activity, whole: number) => {
    const statements = [...lines].filter(([, line]) => line.activity === activity && !line.inPackage);
    const rowOf = (same: typeof statements) =>
      lineRow(
        (same[0] as (typeof same)[number])[1].at,
        scaled(sum(same, ([owner, line]) => line.own[part] + (beneath.get(owner) ?? 0))),
      );
    return rollups(statements, rowOf, ([, { at }]) => `${at.file}:${at.line}`)
      .map(([, row]) => row)
      .filter(({ value }) => value >= LINES.share * whole)
      .sort((a, b) => b.value - a.value)
      .slice(0, LINES.most);
  };
  const rows = rollups(
    [...own, ...beneath],
    (same) => scaled(sum(same, ([, amount]) => amount)),
    ([owner]) => lines.get(owner)?.activity ?? (owner as Activity),
  );
  return rows
    .filter(([, value]) => value > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_ROWS)
    .map(([activity, value]) => {
      const { name, at, inPackage } = activity;
      if (inPackage) return { name: `${name} in ${at.file}`, value };
      const site = { file: at.file, line: at.line };
      const within = linesIn(activity, value);
      return { name, value, site, ...(within.some((row) => row.site.line !== at.line) && { lines: within }) };
    });
}
