import { defineConfig } from 'vitest/config';
import { SlowFirst } from './tests/support/sequencer.js';

const testsIn = (...places: string[]) => places.map((place) => `tests/${place}{,/**/*}.test.ts`);

/** `npm run test:slow` runs these alone. */
const SLOW = testsIn('slow');
/** Both commands run these: `npm test` in process and with injected times, `test:slow` through the built programs. */
const END_TO_END = testsIn(
  'action/{nights,night-report,pull-request,comment}',
  'docs/commands',
  'harness/commands/{bisect,doctor/examination,compare/two-pages,init/scaffold}',
  'harness/browser/actions/revisions',
);
/** These share a process, and so its modules and browsers. They cannot use `vi.mock`. */
const SHARING = testsIn(
  '{action,ci,docs,package,renderer,scenarios}',
  'harness/{browser,cli,judge,pipeline,revisions,sources,store,targets,timing}',
  'harness/page/{clock,engines,forms,gpu-timer,realms}',
  'harness/commands/{bisect,compare,doctor,init,run}',
  'harness/instruments/{calls,picture}',
);

export default defineConfig(({ mode }) => ({
  test: {
    // Limits against a hang, not speed targets: a software rasteriser on a shared runner is slow.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    // Node parses this file at each of hundreds of starts, and no test leaves the machine.
    env: { NODE_EXTRA_CA_CERTS: '' },
    setupFiles: ['tests/support/setup.ts'],
    provide: { isEndToEnd: mode === 'slow' },
    sequence: { sequencer: SlowFirst },
    projects: (mode === 'slow'
      ? [{ name: 'slow', include: [...SLOW, ...END_TO_END] }]
      : [
          { name: 'shared', include: SHARING, isolate: false },
          { name: 'alone', include: ['tests/**/*.test.ts'], exclude: [...SLOW, ...SHARING] },
        ]
    ).map((test) => ({ extends: true as const, test })),
  },
}));
