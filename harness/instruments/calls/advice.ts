import { formatBytes, formatNumber, plural } from '../../model/format.js';
import type { Finding, Measurement } from '../../model/result.js';
import type { Counter } from './spec.js';

type PerFrame = (counter: Counter) => number;

const FRAMES_A_SECOND = 60;
/** Every engine repeats a few calls. It is worth a change only past both of these. */
const REDUNDANT = { calls: 5, share: 0.1 };

/** In order of what they usually cost. A rule is asked only when its counter is above zero. */
const RULES: Partial<Record<Counter, (amount: number, perFrame: PerFrame) => string | undefined>> = {
  nodeBuilds: (amount) =>
    `${plural(amount, 'node build')} a frame after warm-up. Reuse materials and their node graphs, and change values through uniforms.`,
  shaderCompiles: (amount) =>
    `${plural(amount, 'shader compile')} a frame after warm-up, and each can drop a frame. Compile at load and keep the result; pass what varies as uniforms.`,
  pipelines: (amount) =>
    `${plural(amount, 'pipeline')} linked or created a frame after warm-up. Cache programs and pipelines by their state, and make them at load.`,
  bytesKept: (amount) =>
    `Possible leak: GPU memory grows by ${formatBytes(amount)} a frame, or ${formatBytes(amount * FRAMES_A_SECOND)} per second at 60 Hz. Delete or destroy the buffers and textures that are replaced, or write into the old ones.`,
  objectsKept: (amount) =>
    `Possible leak: ${plural(amount, 'GPU object')} a frame made and not deleted, or ${formatNumber(amount * FRAMES_A_SECOND)} per second at 60 Hz. Delete, destroy or dispose of each when it is replaced.`,
  stalls: (amount) =>
    `${plural(amount, 'stall')} a frame: calls that can wait on the GPU process. Keep queried values in variables, check errors in development only, and read pixels through a pixel buffer and a fence.`,
  objectsCreated(amount, perFrame) {
    const churn = amount - Math.max(perFrame('objectsKept'), 0);
    if (churn <= 0) return undefined;
    return `Object churn: ${plural(churn, 'short-lived GPU object')} a frame. Make buffers, textures, views and bind groups once, and reuse or pool them.`;
  },
  redundantCalls(amount, perFrame) {
    const share = amount / Math.max(perFrame('calls'), amount);
    if (amount < REDUNDANT.calls || share < REDUNDANT.share) return undefined;
    return `${plural(amount, 'redundant call')} a frame, ${Math.round(share * 100)}% of all calls, set what was already set. Remember the current state and skip them, and sort draws by program and material.`;
  },
};

/** What looks wasteful in one measurement, with no baseline. Advice never fails a case. */
export function advise({ metrics }: Pick<Measurement, 'metrics'>): Finding[] {
  const perFrame: PerFrame = (counter) => metrics[`frame.${counter}`] ?? 0;
  return Object.entries(RULES).flatMap(([counter, rule]): Finding[] => {
    const head = perFrame(counter as Counter);
    const message = head > 0 ? rule(head, perFrame) : undefined;
    return message ? [{ kind: 'advice', fails: false, metric: `frame.${counter}`, message, head }] : [];
  });
}
