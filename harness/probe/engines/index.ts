import type { Tally } from '../tally.js';
import type { Tracer } from '../tracer.js';
import type { Engine, EngineAdapter } from './adapter.js';
import { adaptThree } from './three.js';

const ADAPTERS: EngineAdapter[] = [adaptThree];

/** Call it before the page's first script. Without a tracer, the adapters only count. */
export function installEngines(tally: Tally, tracer: Tracer | undefined): Engine {
  const engines = ADAPTERS.map((adapt) => adapt(tally, tracer));
  return {
    countsNodeBuilds: () => engines.some((engine) => engine.countsNodeBuilds()),
    notes: () => engines.flatMap((engine) => engine.notes()),
  };
}
