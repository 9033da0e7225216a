import type { InstrumentSpec } from '../../model/instrument-spec.js';

/** In bytes, for each frame and for each set-up. */
export const FLOORS = { frame: 16, teardown: 1024 } as const;
export type LeakPhase = keyof typeof FLOORS;

export const heap = {
  id: 'heap',
  counters: {
    heapKept: {
      unit: 'bytes',
      meaning:
        'Lasting growth of the heap after full collection, with array buffers, DOM nodes and listeners: in a frame, or in a repeat of `setup` and `dispose`',
      rank: 2,
      movedBy: ['memory'],
      phases: { frame: { slack: 'all', floor: FLOORS.frame }, teardown: { slack: 'all', floor: FLOORS.teardown } },
      needs: 'It needs frames, an action or a scenario that can run again',
    },
    layouts: {
      unit: 'count',
      meaning: 'Layouts of the document and its frames',
      rank: 3,
      movedBy: ['layout'],
      // The browser may paint between two of a frame's tasks, and then lays out once more.
      phases: { frame: { slack: 'all', floor: 0.5 } },
    },
  },
  featured: { unlessZero: ['frame.heapKept', 'frame.layouts'] },
  // V8 then makes all that it needs for a function at the first call, and keeps it, so a steady frame adds nothing.
  // Its optimisers would add code, and change how numbers are stored, at moments that the real clock picks.
  browserFlags: [
    '--js-flags=--no-lazy-feedback-allocation --always-sparkplug --no-flush-bytecode --no-opt --no-maglev',
  ],
} as const satisfies InstrumentSpec;
