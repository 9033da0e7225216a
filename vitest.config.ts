import { defineConfig } from 'vitest/config';
import { SlowFirst } from './tests/support/sequencer.js';

const SLOW = 'tests/slow/**/*.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    ...(mode === 'slow' ? { include: [SLOW] } : { include: ['tests/**/*.test.ts'], exclude: [SLOW] }),
    // Limits against a hang, not speed targets: a software rasteriser on a shared runner is slow.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    // Node parses this file at each of hundreds of starts, and no test leaves the machine.
    env: { NODE_EXTRA_CA_CERTS: '' },
    sequence: { sequencer: SlowFirst },
  },
}));
