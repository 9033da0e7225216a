// No built-in is called when text is joined or an object is spread, so the sizes are read with the debugger, in one
// frame after those that are counted.
import { group, mean, sum } from 'd3-array';
import type { Coverage } from './coverage.js';
import type { Execution } from './executions.js';
import type { LoadedScript } from './loaded-scripts.js';
import { perKey, type Surcharge } from './parts.js';
import type { Step } from './script-function.js';
import { NEW_KEY_NS, type Sizing, SPREAD_NS } from './surcharges.js';

/** What a step costs with the values that it was seen with, and their characters or keys. */
export type Sizes = Map<Step, { surcharge: Surcharge; size: number }>;

interface Site {
  script: LoadedScript;
  step: Step;
  sizing: Sizing;
  runs: number;
  /** For each look, a number for each operand. */
  seen: number[][];
}

/** Each look is a pause of a few milliseconds. */
const MOST_SITES = 16;
const LOOKS = 3;
const NS = { perCharacter: 0.18, integer: 15, fraction: 90, perElement: 0.5 };

// These two run in the page, so they may refer to nothing.

/** -2 for a fraction, and -1 for anything else that is not text. */
const lengthOf = (value: unknown) =>
  typeof value === 'string' ? value.length : typeof value === 'number' && value % 1 !== 0 ? -2 : -1;
/** Negative for numbered keys, which come first. */
function keysIn(value: object): number {
  let [keys, sign] = [0, 1];
  for (const key in value) if (keys++ === 0 && +key >= 0) sign = -1;
  return keys * sign;
}

/** The steps worth a look: those that run in most frames, with what is known to be text first. */
export function sitesIn(executions: Execution[], frames: number): Site[] {
  const sites = executions.flatMap(({ script, code, runs }) =>
    code.steps.flatMap((step, index): Site | [] => {
      const [{ sizing }, count = 0] = [step, runs[index]];
      return sizing && count >= frames / 2 ? { script, step, sizing, runs: count, seen: [] } : [];
    }),
  );
  const isSure = ({ step }: Site) => Number(step.surcharge?.[1] !== 0);
  return sites.sort((a, b) => isSure(b) - isSure(a) || b.runs - a.runs || a.step.at - b.step.at).slice(0, MOST_SITES);
}

function sizeOf({ sizing, step }: Site, values: number[]): { nanoseconds: number; size: number } {
  const [first = 0] = values;
  if (sizing.kind === 'spread') {
    return {
      nanoseconds: SPREAD_NS + (first < 0 ? -first * NS.perElement : perKey(first, 2.3, 340)),
      size: Math.abs(first),
    };
  }
  if (step.surcharge?.[1] === 0 && values.every((value) => value < 0)) return { nanoseconds: 0, size: 0 };
  const size = sum(values, (value) => Math.max(value, 0));
  const converting = sum(values, (value) => (value === -2 ? NS.fraction : value < 0 ? NS.integer : 0));
  return { nanoseconds: size * NS.perCharacter + converting + (sizing.kind === 'key' ? NEW_KEY_NS : 0), size };
}

/** Sets a breakpoint at each site that this thread has, and resolves to what removes them. */
async function watch(thread: Coverage, sites: Site[]): Promise<() => Promise<unknown>> {
  const { client } = thread;
  const watched = new Map<string, Site[]>();
  const look = async ({ script, sizing, seen }: Site, callFrameId: string) => {
    const reader = sizing.kind === 'spread' ? keysIn : lengthOf;
    const reads = sizing.operands.map(({ start, end }) => `(${reader})(${script.parsed.source.slice(start, end)})`);
    const options = {
      callFrameId,
      expression: `[${reads}]`,
      returnByValue: true,
      throwOnSideEffect: true,
      silent: true,
    };
    const { result, exceptionDetails } = await client.send('Debugger.evaluateOnCallFrame', options);
    if (!exceptionDetails) seen.push(result.value);
  };
  const hits = new Map<string, number>();
  const remove = (breakpointId: string) =>
    watched.delete(breakpointId) && client.send('Debugger.removeBreakpoint', { breakpointId });
  const { onPause } = thread;
  thread.onPause = async ({ callFrames: [frame], hitBreakpoints = [] }) => {
    for (const id of hitBreakpoints) {
      const here = watched.get(id) ?? [];
      for (const site of here) await look(site, frame?.callFrameId ?? '');
      hits.set(id, (hits.get(id) ?? 0) + 1);
      const areNumbers = here.every((site) => sizeOf(site, site.seen[0] ?? []).nanoseconds === 0);
      if (areNumbers || hits.get(id) === LOOKS) await remove(id);
    }
  };
  await thread.watchScripts({ pauses: true });
  for (const [statement, here] of group(sites, ({ step }) => step.statement)) {
    const { hash, parsed } = (here[0] as Site).script;
    const { line, column } = parsed.lines.positionOf(statement.start);
    for (const { scriptId, startLine, startColumn } of [...thread.scripts.values()].filter(
      (each) => each.hash === hash,
    )) {
      const location = {
        scriptId,
        lineNumber: startLine + line,
        columnNumber: column + (line === 0 ? startColumn : 0),
      };
      // Its frame may have gone.
      const set = await client.send('Debugger.setBreakpoint', { location }).catch(() => {});
      if (set) watched.set(set.breakpointId, here);
    }
  }
  return () => {
    thread.onPause = onPause;
    return Promise.all([...[...watched.keys()].map(remove), thread.watchScripts()]);
  };
}

/** Looks at the sites while `runFrame` runs. One that is not reached, or cannot be read, keeps its usual cost. */
export async function readSizes(threads: Coverage[], sites: Site[], runFrame: () => Promise<void>): Promise<Sizes> {
  // A worker may end at any moment.
  const watches = await Promise.all(threads.map((thread) => watch(thread, sites).catch(() => {})));
  await runFrame().finally(() => Promise.allSettled(watches.map((end) => end?.())));
  const sizes: Sizes = new Map();
  for (const site of sites.filter(({ seen }) => seen.length > 0)) {
    // Threads may pause in any order.
    const each = site.seen.map((values) => sizeOf(site, values)).sort((a, b) => a.nanoseconds - b.nanoseconds);
    const surcharge = [site.step.surcharge?.[0] ?? 'strings', mean(each, (one) => one.nanoseconds) ?? 0] as const;
    sizes.set(site.step, { surcharge, size: Math.round(mean(each, ({ size }) => size) ?? 0) });
  }
  return sizes;
}
