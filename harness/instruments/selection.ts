import type { ActiveInstrument, Instrument } from '../browser/instrument.js';
import { SPECS } from './metrics.js';

/** Loads the Node halves of the instruments that `switches` leaves on. */
export function loadInstruments(switches: Record<string, boolean | undefined> = {}): Promise<ActiveInstrument[]> {
  const chosen = SPECS.filter(({ id }) => switches[id] !== false);
  return Promise.all(
    chosen.map(async (spec) => {
      const module: { instrument: Instrument } = await import(/* @vite-ignore */ `./${spec.id}/index.js`);
      return { ...spec, ...module.instrument };
    }),
  );
}
