import { sum } from 'd3-array';
import type { Derived, Instrument } from '../../browser/instrument.js';
import type { Causes, CodeCause } from '../../model/causes.js';
import type { MetricOf } from '../../model/instrument-spec.js';
import { rounded } from '../../model/timer-log.js';
import { causeKey, type WorkLog } from '../../model/work.js';
import type { SourceResolver } from '../../sources/source-maps.js';
import { activitiesOf } from './activities.js';
import { adviseOnGarbage } from './advice.js';
import { classesIn } from './amounts.js';
import { codeCauses, tableOf, userLinesOf } from './attribution.js';
import { buildStyleOf } from './build-style.js';
import { CallGraph } from './call-graph.js';
import { matchCalls } from './call-matching.js';
import { callTreeOf, cpuProfileOf } from './call-tree.js';
import type { Execution } from './executions.js';
import { amountsIn, Stretches } from './frames.js';
import { loweredBy } from './lowering-helpers.js';
import { type Amounts, SCRIPT_CLASSES } from './parts.js';
import type { Phase } from './phases.js';
import { type Artifact, record } from './recorder.js';
import { correctBySamples } from './sampled-calls.js';
import type { script } from './spec.js';
import { totalOf } from './step-amounts.js';

type Metric = MetricOf<typeof script>;

const METRICS = [
  ['frame.scriptOps', 'frame', 'ops'],
  ['frame.allocations', 'frame', 'objects'],
  ['startup.scriptOps', 'startup', 'ops'],
] as const;

/** The first edition went by V8's ranges alone. It also charged for some lowered syntax, which this leaves out. */
function workByRanges(executions: Execution[], part: 'ops' | 'objects'): number {
  return sum(executions, ({ code, read }) =>
    sum(code.steps, ({ rangeAt, [part === 'ops' ? part : 'allocations']: cost }) =>
      cost && rangeAt !== undefined ? cost * read(rangeAt) : 0,
    ),
  );
}

/** `charged` is the measured frames, with periodic timers charged by their periods. */
function count(artifact: Artifact, charged: Phase): Derived<Metric> {
  const { startup, frame, frames } = artifact;
  const helpers = new Map([...startup.executions, ...frame.executions].map((each) => [each, loweredBy(each)]));
  const syntax = [...new Set(helpers.values())].filter((each) => each !== undefined).sort();
  const lowering = { syntax, counts: {} as Record<string, number> };
  const counted = { metrics: {}, since: {}, earlier: {} } as Required<Pick<Derived, 'metrics' | 'since' | 'earlier'>>;
  const uncharged: Record<string, number> = {};
  for (const [metric, phase, part] of METRICS) {
    const { executions, builtIns } = artifact[phase];
    const [now, times] = phase === 'frame' ? [charged, frames] : [startup, 1];
    const amounts = amountsIn(now, artifact);
    counted.metrics[metric] =
      now.loss ?? (now === artifact[phase] ? amounts[part] / times : rounded(amounts[part] / times));
    const withoutLater = (all: Amounts) => all[part] - (part === 'ops' ? all.laterOps : 0);
    const second = withoutLater(now === artifact[phase] ? amounts : amountsIn(artifact[phase], artifact));
    if (second !== amounts[part]) uncharged[metric] = second / times;
    if (now.loss || executions.some(({ script }) => script.parsed.isBeyondFirstEdition)) counted.since[metric] = 2;
    else counted.earlier[metric] = (workByRanges(executions, part) + withoutLater(builtIns)) / times;
    const lowered = executions.filter((each) => helpers.get(each));
    lowering.counts[metric] = totalOf({ executions: lowered }, new Map())[part] / times;
  }
  const build = buildStyleOf(startup.executions);
  return { ...counted, uncharged, ...(build && { build }), ...(syntax.length > 0 && { lowering }) };
}

function workLogOf(artifact: Artifact, stretches: Stretches, charged: Phase): WorkLog {
  const { startup, frames, cuts, end } = artifact;
  const meanOf = (phase: Phase) => classesIn(amountsIn(phase, artifact), 1 / frames);
  const workers = (cuts[end]?.readings ?? []).flatMap(({ workerSeed }, place) =>
    workerSeed === undefined ? [] : [[place, meanOf(stretches.measured(workerSeed))] as const],
  );
  const frame = meanOf(charged);
  if (workers.length > 0) {
    // Threads that share a script each pay for reaching its code.
    const threads = [meanOf(stretches.measured('main')), ...workers.map(([, work]) => work)];
    frame.distinctOps = sum(threads, ({ distinctOps }) => distinctOps);
  }
  return {
    startup: classesIn(amountsIn(startup, artifact)),
    frame,
    inWorkers: Object.fromEntries(workers),
  };
}

async function study(phase: Phase, { sizes }: Artifact, sources: SourceResolver) {
  const callers = matchCalls(await activitiesOf(phase, sizes, sources));
  correctBySamples(callers, phase.samples);
  const graph = new CallGraph(callers);
  return [graph, await userLinesOf(graph, sources)] as const;
}

async function derive(artifact: Artifact, sources: SourceResolver): Promise<Derived<Metric>> {
  const { startup, frames, options } = artifact;
  const stretches = new Stretches(artifact);
  const charged = stretches.measured('all');
  const isWhole = !startup.loss && !charged.loss;
  if (isWhole && stretches.needsEachStep) return { needsEachStep: true };
  const single = isWhole ? stretches.single() : undefined;
  const eachFrame = single && {
    frames: Object.fromEntries([...single.frames].map(([step, amounts]) => [step, classesIn(amounts)])),
    usual: classesIn(single.usual),
  };
  const work = { ...workLogOf(artifact, stretches, charged), ...eachFrame };
  const counted = { ...count(artifact, charged), work };
  if (!options.causes) return counted;

  const [inStartup, inFrames] = [await study(startup, artifact, sources), await study(charged, artifact, sources)];
  const only = (code: CodeCause[]) => ({ sites: [], objects: [], code });
  const causes: Causes = {
    'frame.scriptOps': only(codeCauses(...inFrames, 'ops', 1 / frames)),
    'frame.allocations': only(codeCauses(...inFrames, 'objects', 1 / frames)),
    'startup.scriptOps': only(codeCauses(...inStartup, 'ops', 1)),
  };
  const spans = [
    ['frame', inFrames, 1 / frames],
    ['startup', inStartup, 1],
    ['hitch', single && (await study(single.hitch, artifact, sources)), 1],
  ] as const;
  for (const [span, studied, scale] of spans) {
    for (const name of SCRIPT_CLASSES) {
      const code = studied ? codeCauses(...studied, name, scale) : [];
      causes[causeKey(span, name)] = only(code.filter(({ amount }) => amount > 0));
    }
  }
  const profile = options.profile && {
    tables: {
      script: tableOf(...inFrames, 'ops', 1 / frames),
      allocations: tableOf(...inFrames, 'objects', 1 / frames),
    },
    advise: adviseOnGarbage,
    callTree: callTreeOf(inFrames[0], 1 / frames),
  };
  return { ...counted, causes, ...profile };
}

export const instrument: Instrument<Artifact, Metric> = {
  load: 'shared',
  attach: record,
  derive,
  keep: ({ build, lowering }) => ({ ...(build && { build }), ...(lowering && { lowering }) }),
  files: ({ callTree }) => callTree && { cpuprofile: JSON.stringify(cpuProfileOf(callTree)) },
};
