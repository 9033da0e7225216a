import type { InstrumentSpec } from '../../model/instrument-spec.js';

export const picture = { id: 'picture', counters: {} } as const satisfies InstrumentSpec;
