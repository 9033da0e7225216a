// Who called whom, worked out from the exact counts of calls and of functions, and from their names. Unlike a
// profiler's samples, that is the same on every load. `sampled-calls.ts` overrules it where it is plainly wrong.
import { group, rollup, sort, sum } from 'd3-array';
import { type Activity, holds, innermost } from './activities.js';
import type { Span } from './parse.js';
import type { Statement, Step } from './script-function.js';

/** Calls of one function from one statement. Without a caller, the browser made them. */
export interface Calls {
  caller?: Activity;
  statement?: Statement;
  weight: number;
}
export type Callers = Map<Activity, Calls[]>;

export interface CallSite {
  caller: Activity;
  statement: Statement;
  call: NonNullable<Step['call']>;
  runs: number;
  /** The runs that no function accounts for yet. */
  left: number;
}

const MOST_CANDIDATES = 20;
const LONGEST_SEARCHED = 300;
/** What is handed to these is called by the browser. */
const SCHEDULERS = /^(request\w+|set(Timeout|Interval)|queueMicrotask|addEventListener|then|catch|finally)$/;

export function sitesOf(caller: Activity): CallSite[] {
  return caller.code.steps.flatMap(({ call, statement }, index) => {
    const runs = caller.runs[index] ?? 0;
    return call && runs > 0 ? { caller, statement, call, runs, left: runs } : [];
  });
}

/** Whether `mixer.update()` means `AnimationMixer`'s, or `this.update()` its own class's. */
function suitsReceiver({ caller, call }: CallSite, callee: Activity): boolean {
  const text = caller.script.parsed.source.slice(call.start, Math.min(call.end, call.start + 200));
  const receiver = /(\w+)\s*\??\.\s*#?$/.exec(text.slice(0, text.indexOf(`${call.name}(`)))?.[1]?.toLowerCase() ?? '';
  const { owner, parent } = callee.code;
  if (receiver === 'this') return owner !== undefined && owner.text === caller.code.owner?.text;
  const home = owner ? callee.name.split('.')[0] : parent?.name?.text;
  return receiver.length > 2 && home !== undefined && home.toLowerCase().includes(receiver.replace(/^_+/, ''));
}

class Matcher {
  readonly callers: Callers = new Map();
  readonly #left = new Map<Activity, number>();

  constructor(activities: Activity[]) {
    for (const activity of activities) {
      this.callers.set(activity, []);
      this.#left.set(activity, activity.calls);
    }
  }

  left(callee: Activity): number {
    return this.#left.get(callee) ?? 0;
  }

  link(site: CallSite, callee: Activity, weight = Math.min(site.left, this.left(callee))): void {
    if (weight <= 0) return;
    this.callers.get(callee)?.push({ caller: site.caller, statement: site.statement, weight });
    site.left -= weight;
    this.#left.set(callee, this.left(callee) - weight);
  }

  /** Calls and functions of one name: the surest pairs first, and the rest in proportion. */
  matchNamesakes(sites: CallSite[], namesakes: Activity[]): void {
    const variables = namesakes.filter(({ code }) => !code.isMethod);
    for (const site of sites.filter(({ call }) => !call.isMethod)) {
      const inScript = variables.filter(({ script }) => script === site.caller.script);
      const visible = innermost(inScript, ({ code }) => code.parent ?? code, site.call.start);
      const callee = visible ?? variables.find(({ code }) => code.parent?.kind === 'script');
      if (callee) this.link(site, callee);
    }
    const methodCalls = sites.filter(({ call }) => call.isMethod);
    const isEqual = (site: CallSite, callee: Activity) => site.left === this.left(callee);
    const isBoth = (site: CallSite, callee: Activity) => isEqual(site, callee) && suitsReceiver(site, callee);
    for (const suits of [isBoth, suitsReceiver, isEqual]) {
      for (const site of methodCalls) {
        for (const callee of namesakes) {
          if (site.left > 0 && this.left(callee) > 0 && callee !== site.caller && suits(site, callee))
            this.link(site, callee);
        }
      }
    }
    const callsLeft = methodCalls.map(({ left }) => left);
    const entriesLeft = namesakes.map((callee) => this.left(callee));
    const whole = Math.max(sum(callsLeft), sum(entriesLeft), 1);
    for (const [index, site] of methodCalls.entries()) {
      for (const [at, callee] of namesakes.entries()) {
        this.link(site, callee, ((callsLeft[index] ?? 0) * (entriesLeft[at] ?? 0)) / whole);
      }
    }
  }

  /** Whether `callee` is among the callers of `activity`, at any depth. */
  isBeneath(activity: Activity, callee: Activity): boolean {
    const above = new Set([activity]);
    for (const each of above) for (const { caller } of this.callers.get(each) ?? []) if (caller) above.add(caller);
    return above.has(callee);
  }

  /** Links a function that nothing calls by name to the likeliest of these that is not beneath it. */
  adopt(callee: Activity, candidates: Omit<Calls, 'weight'>[]): void {
    const found = candidates.slice(0, MOST_CANDIDATES).find(({ caller }) => caller && !this.isBeneath(caller, callee));
    if (found)
      this.callers.get(callee)?.push({ caller: found.caller, statement: found.statement, weight: callee.calls });
  }
}

const textOf = ({ script }: Activity, { start, end }: Span) =>
  end - start > LONGEST_SEARCHED ? '' : script.parsed.source.slice(start, end);

/** The statements that ran, and how often. */
function statementsIn(activities: Activity[]) {
  return activities.flatMap((caller) => {
    const runs = new Map(caller.code.steps.map(({ statement }, index) => [statement, caller.runs[index] ?? 0]));
    return [...runs].flatMap(([statement, count]) => (count > 0 ? { caller, statement, count } : []));
  });
}
type RunStatements = ReturnType<typeof statementsIn>;

/** For a getter or setter: the statements that name it, the nearest in count first. */
function usersOf(accessor: Activity, statements: RunStatements): Omit<Calls, 'weight'>[] | undefined {
  const { name } = accessor.code;
  const kind = name && /\b([gs]et) #?$/.exec(textOf(accessor, { start: Math.max(name.at - 6, 0), end: name.at }))?.[1];
  if (!kind || !/^\w+$/.test(name.text)) return undefined;
  const use = new RegExp(`\\.${name.text}\\b${kind === 'set' ? '\\s*([-+*/]?=[^=]|\\+\\+|--)' : ''}`);
  const users = statements.filter(({ caller, statement }) => use.test(textOf(caller, statement)));
  return sort(users, ({ count }) => Math.abs(count - accessor.calls));
}

/** A script's call sites, also by the function that they are in and by the names among their arguments. */
function indexSites(sites: CallSite[]) {
  const mentions = sites.flatMap((site) => {
    const names = textOf(site.caller, site.call).match(/(?<=[(,|] ?)\w{3,}(?=\s*[,)])/g);
    return [...new Set(names)].map((name) => ({ name, site }));
  });
  const mentioning = rollup(
    mentions,
    (same) => same.map(({ site }) => site),
    ({ name }) => name,
  );
  return { sites, mentioning, inFunction: group(sites, ({ caller }): unknown => caller.code) };
}
type ScriptSites = ReturnType<typeof indexSites>;

/** For a callback: the calls that it is handed to. For one that a package picks from a table: the open calls near it. */
function likelyCallers(callee: Activity, { sites, inFunction, mentioning }: ScriptSites): CallSite[] {
  const { start, parent, name, isMethod } = callee.code;
  const isNamed = name && !isMethod && /^\w{3,}$/.test(name.text);
  const passers = isNamed
    ? (mentioning.get(name.text) ?? [])
    : (inFunction.get(parent) ?? []).filter(({ call }) => holds(call, start));
  if (passers.length > 0 || !callee.inPackage) {
    const [passer] = sort(passers, ({ call }) => call.end - call.start);
    return passer && !SCHEDULERS.test(passer.call.name ?? '') ? [passer] : [];
  }
  const open = sites.filter(({ caller, left }) => caller.inPackage && left >= callee.calls);
  return sort(open, ({ call, left }) => Math.abs(call.start - start) * (left === callee.calls ? 1 : 10));
}

export function matchCalls(activities: Activity[]): Callers {
  const matcher = new Matcher(activities);
  const sites = activities.flatMap(sitesOf);
  const functions = activities.filter(({ code }) => code.kind === 'function');
  const named = group(functions, ({ code }) => code.name?.text);
  for (const [name, same] of group(sites, ({ call }) => call.name)) {
    if (name !== undefined) matcher.matchNamesakes(same, named.get(name) ?? []);
  }
  const byScript = rollup(sites, indexSites, ({ caller }) => caller.script.hash);
  const statements = statementsIn(activities);
  for (const [callee, calls] of matcher.callers) {
    const { kind, name, start, end } = callee.code;
    const maker =
      kind === 'fields' && named.get(name?.text)?.find(({ code }) => start <= code.start && code.end <= end);
    if (maker) calls.push({ caller: maker, weight: callee.calls });
    else if (calls.length === 0 && kind !== 'script') {
      matcher.adopt(
        callee,
        usersOf(callee, statements) ?? likelyCallers(callee, byScript.get(callee.script.hash) ?? indexSites([])),
      );
    }
  }
  return matcher.callers;
}
