import { defineConfig } from 'vitest/config';
import { SlowFirst } from './tests/support/sequencer.js';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // Limits against a hang, not speed targets: a software rasteriser on a shared runner is slow.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    // Node parses this file at each of hundreds of starts, and no test leaves the machine.
    env: { NODE_EXTRA_CA_CERTS: '' },
    sequence: { sequencer: SlowFirst },
  },
});
