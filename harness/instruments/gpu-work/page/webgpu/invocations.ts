// Meters the stages whose invocations all count: vertex and compute shaders.
import { COUNTER, type MeteredEntry } from '../../wgsl/metered-module.js';
import { type Call, isIndirect } from './calls.js';
import type { ComputeCommand, RenderCommand } from './commands.js';
import { accessOfAll, type CountedCall, countedCall, encodeRun, runsOf, workOf } from './counted-calls.js';
import type { Slot } from './counters.js';
import type { Step } from './replay.js';
import { pipelineOf } from './shaders.js';
import { submitAlone, withUndo } from './undo.js';
import { POINT_FORMAT } from './variants.js';
import type { Workspace } from './workspace.js';

/** The operations of a call, where no shader has to run to tell. */
function knownOps(call: Call, { stage, fixedOps, workgroupSize }: MeteredEntry): number | undefined {
  const [invocations, dimensions] = stage === 'compute' ? [workgroupSize, 3] : [1, 2];
  if (fixedOps === undefined || invocations === undefined || isIndirect(call)) return undefined;
  const sides = call.args.slice(0, dimensions).map((side = 1) => Number(side) >>> 0);
  return sides.reduce((all, side) => all * side, invocations * fixedOps);
}

function beginPoints(space: Workspace, encoder: GPUCommandEncoder): GPURenderPassEncoder {
  const view = space.target('points', { width: 1, height: 1 }, POINT_FORMAT).createView();
  return encoder.beginRenderPass({
    colorAttachments: [],
    depthStencilAttachment: { view, depthLoadOp: 'load', depthStoreOp: 'store' },
  });
}

export function meterInvocations(space: Workspace, { kind, calls }: RenderCommand | ComputeCommand): Step {
  const { device, meter, shaders } = space.tools;
  const report = ({ metered }: Call, entry: MeteredEntry, shaderOps: number, slot?: Slot) =>
    metered && meter.report([metered], workOf(entry, { fragments: 0, shaderOps }, meter.explains, slot));
  const counted = calls.flatMap((call): CountedCall[] => {
    const entry = call.metered && shaders.entryOf(pipelineOf(call), kind === 'compute' ? kind : 'vertex');
    if (!entry) return [];
    const ops = knownOps(call, entry);
    if (ops === undefined)
      return countedCall(space, { ...call, state: {} }, entry, kind === 'compute' ? kind : 'vertices');
    report(call, entry, ops);
    return [];
  });
  for (const { call, entry, slot } of counted)
    space.reports.push(() => report(call, entry, slot?.count(COUNTER.ops) ?? 0, slot));
  const { reads, writes } = accessOfAll(counted);
  const encode = (encoder: GPUCommandEncoder, run: CountedCall[]) =>
    encodeRun(device, kind === 'compute' ? encoder.beginComputePass() : beginPoints(space, encoder), run);
  return {
    reads,
    run: () =>
      withUndo(device, (save) => {
        save(writes);
        for (const run of runsOf(counted)) submitAlone(device, (encoder) => encode(encoder, run));
      }),
  };
}
