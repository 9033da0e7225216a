// A profiler's samples know who really called a function, and which caller gave it the larger input. They differ from
// load to load, so they are used only where they contradict the matched calls by more than chance could.
import { group, least, rollup, sum } from 'd3-array';
import type { Protocol } from 'puppeteer-core';
import { type Activity, innermost } from './activities.js';
import { type Callers, type Calls, sitesOf } from './call-matching.js';

/** A thread's samples, and the hash of each of the page's scripts by its id there. */
export interface Samples {
  profile: Protocol.Profiler.Profile;
  hashes: Map<string, string>;
}
type Tally = Map<Activity | undefined, number>;

const FEWEST_SAMPLES = 12;
const SMALLEST_SHARE = 0.02;

/** For each function, the samples in and beneath it by its caller. Time in the harness is left out. */
function tallySamples(activities: Activity[], threads: Samples[]): Map<Activity, Tally> {
  const byScript = group(activities, ({ script }) => script.hash);
  const tallies = new Map<Activity, Tally>();
  for (const { profile, hashes } of threads) {
    const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
    const found = new Map<string, Activity | undefined>();
    const activityAt = ({ scriptId, lineNumber, columnNumber }: Protocol.Runtime.CallFrame) => {
      const key = `${scriptId} ${lineNumber} ${columnNumber}`;
      const inScript = byScript.get(hashes.get(scriptId) ?? '') ?? [];
      const script = inScript[0]?.script;
      if (script && !found.has(key)) {
        const line = lineNumber - script.startLine;
        const offset = (script.parsed.lines.starts[line] ?? 0) + columnNumber - (line === 0 ? script.startColumn : 0);
        found.set(
          key,
          innermost(inScript, ({ code }) => code, offset),
        );
      }
      return found.get(key);
    };
    const stack: Activity[] = [];
    const visit = (node: Protocol.Profiler.ProfileNode | undefined): number => {
      if (!node) return 0;
      const activity = activityAt(node.callFrame);
      const [caller, isOutermost] = [stack.at(-1), activity && !stack.includes(activity)];
      if (activity) stack.push(activity);
      const count = (activity ? (node.hitCount ?? 0) : 0) + sum(node.children ?? [], (id) => visit(nodes.get(id)));
      if (activity) stack.pop();
      if (activity && isOutermost) {
        const tally = tallies.get(activity) ?? new Map();
        tallies.set(activity, tally.set(caller, (tally.get(caller) ?? 0) + count));
      }
      return count;
    };
    visit(profile.nodes[0]);
  }
  return tallies;
}

function contradicts(tally: Tally, callee: Activity, matched: Calls[]): boolean {
  const calls = matched.filter(({ caller }) => caller !== callee);
  const shares = rollup(
    calls,
    (same) => sum(same, ({ weight }) => weight) / sum(calls, ({ weight }) => weight),
    ({ caller }) => caller,
  );
  if (calls.length === 0) shares.set(undefined, 1);
  const samples = sum(tally.values());
  const excess = ([caller, count]: [Activity | undefined, number]) =>
    Math.max(count / samples - (shares.get(caller) ?? 0), 0);
  // Shares matter where the user's code calls a package. Elsewhere only a wrong caller does.
  const isEntry = callee.inPackage && [...tally.keys(), ...shares.keys()].some((caller) => caller && !caller.inPackage);
  const counted = [...tally].filter(([caller]) => isEntry || !shares.has(caller));
  return sum(counted, excess) > (isEntry ? 0.1 : 0.4) + 1.5 / Math.sqrt(samples);
}

/** Samples name the calling function, and not its line. */
function callsFrom(caller: Activity | undefined, callee: Activity, weight: number): Calls[] {
  if (!caller) return [{ weight }];
  const sites = sitesOf(caller);
  const named = sites.filter(({ call }) => call.name !== undefined && call.name === callee.code.name?.text);
  const total = sum(named, ({ runs }) => runs);
  if (total > 0) return named.map(({ statement, runs }) => ({ caller, statement, weight: (weight * runs) / total }));
  // An accessor is named without a call.
  const { source } = caller.script.parsed;
  const mention = [...caller.statements.keys()].findLast(({ start, end }) =>
    source.slice(start, end).includes(`.${callee.code.name?.text}`),
  );
  return [
    { caller, statement: mention ?? least(sites, ({ runs }) => Math.abs(runs - callee.calls))?.statement, weight },
  ];
}

export function correctBySamples(callers: Callers, threads: Samples[]): void {
  const tallies = tallySamples([...callers.keys()], threads);
  const all = sum(tallies.values(), (tally) => tally.get(undefined));
  for (const [callee, tally] of tallies) {
    const isEnough = sum(tally.values()) >= Math.max(FEWEST_SAMPLES, all * SMALLEST_SHARE);
    if (!isEnough || !contradicts(tally, callee, callers.get(callee) ?? [])) continue;
    const sampled = [...tally].filter(([, count]) => count > 0);
    callers.set(
      callee,
      sampled.flatMap(([caller, count]) => callsFrom(caller, callee, count)),
    );
  }
}
