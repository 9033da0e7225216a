import type { PageInstrument, PageTools } from '../../../page/instrument.js';
import type { Reading, TracePhase } from '../protocol.js';
import { installSpies } from './install-spies.js';
import { Counters, SLOT } from './spies/counters.js';
import { Tracer } from './tracer.js';

export function install({ engines }: Pick<PageTools, 'engines'>): PageInstrument {
  const counters = new Counters();
  const tracer = engines.objects && new Tracer(counters, engines.objects);
  installSpies(counters);
  engines.nodeBuildListeners.push(() => {
    counters.add(SLOT.nodeBuilds, 1);
    counters.observer?.('nodeBuild');
  });
  return {
    read(): Reading {
      const called = [...counters.methods.values()].filter(({ calls }) => calls > 0);
      return {
        totals: [...counters.totals],
        methods: Object.fromEntries(called.map(({ name, calls }) => [name, calls])),
        countsNodeBuilds: engines.countsNodeBuilds(),
      };
    },
    commands: tracer && {
      /** `frame` is the index of an action's frame. */
      enter: (phase: TracePhase, frame?: number) => void Object.assign(tracer, { phase, frame }),
      trace: () => tracer.report(),
    },
  };
}
