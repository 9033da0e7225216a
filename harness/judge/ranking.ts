import type { Counter } from '../model/metrics.js';
import type { Finding } from '../model/result.js';

const KINDS: Finding['kind'][] = ['expectation', 'count', 'picture', 'timing', 'advice'];
const PHASES = ['frame', 'teardown', 'startup'];
/** Those that say most about a cause come first; `calls` moves with nearly all of them. */
const COUNTERS: Record<Counter, number> = {
  nodeBuilds: 0,
  shaderCompiles: 1,
  pipelines: 1,
  objectsKept: 2,
  bytesKept: 2,
  stalls: 3,
  draws: 4,
  drawCalls: 5,
  vertices: 5,
  dispatches: 5,
  objectsCreated: 6,
  textureBytes: 6,
  bufferBytes: 6,
  depthClears: 6,
  clears: 7,
  passes: 7,
  submits: 7,
  uploads: 7,
  shaderBytes: 7,
  redundantCalls: 8,
  stateChanges: 9,
  bindings: 9,
  uniformCalls: 9,
  calls: 10,
};

function rankOf({ fails, accepted, kind, metric = '' }: Finding): number[] {
  const [phase = '', counter] = metric.split('.');
  const standing = fails ? 0 : accepted ? 1 : 2;
  return [
    standing,
    KINDS.indexOf(kind),
    PHASES.includes(phase) ? PHASES.indexOf(phase) : PHASES.length,
    COUNTERS[counter as Counter] ?? 0,
  ];
}

/** Most important first. */
export function rankFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => {
    const other = rankOf(b);
    return (
      rankOf(a)
        .map((rank, index) => rank - (other[index] ?? 0))
        .find((difference) => difference !== 0) ?? 0
    );
  });
}
