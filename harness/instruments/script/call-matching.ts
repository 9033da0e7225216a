// Who called whom, worked out from the exact counts of calls and of functions, and from their names. Unlike a
// profiler's samples, that is the same on every load. `sampled-calls.ts` overrules it where it is plainly wrong.
import { group, least, sum } from 'd3-array';
import { type Activity, holds, innermost } from './activities.js';
import type { Statement, Step } from './script-model.js';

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

  /** A function that nothing calls by name: a callback, or one that a package picks from a table. */
  adopt(callee: Activity, sites: CallSite[]): void {
    const { start, parent } = callee.code;
    const passers = sites.filter(({ caller, call }) => caller.code === parent && holds(call, start));
    const passer = innermost(passers, ({ call }) => call, start);
    if (passer && SCHEDULERS.test(passer.call.name ?? '')) return;
    const open =
      callee.inPackage && !passer ? sites.filter((site) => site.caller.inPackage && site.left >= callee.calls) : [];
    const distance = (site: CallSite) => Math.abs(site.call.start - start) * (site.left === callee.calls ? 1 : 10);
    const site = passer ?? least(open, distance);
    if (site && !this.isBeneath(site.caller, callee)) this.link(site, callee, callee.calls);
  }
}

export function matchCalls(activities: Activity[]): Callers {
  const matcher = new Matcher(activities);
  const sites = activities.flatMap(sitesOf);
  const functions = activities.filter(({ code }) => code.kind === 'function');
  const named = group(functions, ({ code }) => code.name?.text);
  for (const [name, same] of group(sites, ({ call }) => call.name)) {
    if (name !== undefined) matcher.matchNamesakes(same, named.get(name) ?? []);
  }
  const byScript = group(sites, ({ caller }) => caller.script.hash);
  for (const [callee, calls] of matcher.callers) {
    const { kind, name, start, end } = callee.code;
    const maker =
      kind === 'fields' && named.get(name?.text)?.find(({ code }) => start <= code.start && code.end <= end);
    if (maker) calls.push({ caller: maker, weight: callee.calls });
    else if (calls.length === 0 && kind !== 'script') matcher.adopt(callee, byScript.get(callee.script.hash) ?? []);
  }
  return matcher.callers;
}
