// Joins V8's counts with the parsed scripts.
import { group } from 'd3-array';
import type { Protocol } from 'puppeteer-core';
import type { Coverage } from './coverage.js';
import { hasRun, keepScript, keptScript, ParsedScript } from './parsed-script.js';
import type { ScriptFunction } from './script-model.js';

/** A script as the page loaded it. Copies of one text, in workers or frames, are one script. */
export interface LoadedScript {
  hash: string;
  url: string;
  /** Where an inline script starts in its document, from 0. */
  startLine: number;
  startColumn: number;
  parsed: ParsedScript;
}

/** What one function did in one period. */
export interface Execution {
  script: LoadedScript;
  code: ScriptFunction;
  calls: number;
  /** How often each of its steps ran. */
  runs: number[];
}

export type Scripts = Map<string, LoadedScript>;

/** Parses what ran. Scripts that cannot be are returned by their URLs, with the reason. */
export async function loadScripts(threads: Coverage[]): Promise<{ scripts: Scripts; unparsed: Map<string, unknown> }> {
  const reports = threads.flatMap((thread) =>
    thread.periods
      .flatMap(({ counts }) => counts)
      .flatMap(({ scriptId, functions }) => {
        const script = thread.scripts.get(scriptId);
        return script ? { thread, functions, script } : [];
      }),
  );
  const scripts: Scripts = new Map();
  const unparsed = new Map<string, unknown>();
  const load = async (hash: string, same: typeof reports) => {
    const covered = same.flatMap(({ functions }) => functions);
    const [first] = same;
    if (!first || !covered.some(hasRun)) return;
    const { scriptId, url, startLine, startColumn, isModule = false } = first.script;
    const known = keptScript(hash);
    const source = known?.source ?? (await first.thread.sourceOf(scriptId));
    try {
      const parsed = known?.covers(covered) ? known : new ParsedScript(source, isModule, covered);
      keepScript(hash, parsed);
      scripts.set(hash, { hash, url, startLine, startColumn, parsed });
    } catch (error) {
      unparsed.set(url, error);
    }
  };
  await Promise.all([...group(reports, ({ script }) => script.hash)].map(([hash, same]) => load(hash, same)));
  return { scripts, unparsed };
}

/** Each step ran as often as the innermost range around it. Ranges are nested, and come outermost first. */
function addRuns(execution: Execution, ranges: Protocol.Profiler.CoverageRange[]): void {
  const open = ranges.slice(0, 1);
  let next = 1;
  execution.calls += (open[0]?.count ?? 0) >>> 0;
  execution.code.steps.forEach(({ at }, index) => {
    for (let range = ranges[next]; range && range.startOffset <= at; range = ranges[++next]) open.push(range);
    while (open.length > 1 && (open.at(-1)?.endOffset ?? 0) <= at) open.pop();
    // V8 counts in 32 bits, and the protocol gives them a sign.
    execution.runs[index] = (execution.runs[index] ?? 0) + ((open.at(-1)?.count ?? 0) >>> 0);
  });
}

/** The functions that ran in one period, on any thread. */
export function executionsIn(period: number, threads: Coverage[], scripts: Scripts): Execution[] {
  const executions = new Map<ScriptFunction, Execution>();
  for (const thread of threads) {
    for (const { scriptId, functions } of thread.periods[period]?.counts ?? []) {
      const script = scripts.get(thread.scripts.get(scriptId)?.hash ?? '');
      for (const covered of functions.filter(hasRun)) {
        const code = script?.parsed.find(covered, functions);
        if (!script || !code) continue;
        const execution = executions.get(code) ?? { script, code, calls: 0, runs: [] };
        executions.set(code, execution);
        addRuns(execution, covered.ranges);
      }
    }
  }
  return [...executions.values()];
}
