import { defineConfig } from 'vitest/config';
import type { ProjectConfig } from 'vitest/node';
import { SlowFirst } from './tests/support/sequencer.js';

const testsIn = (...places: string[]) => places.map((place) => `tests/${place}{,/**/*}.test.ts`);

/** `npm run test:slow` runs these alone. */
const SLOW = testsIn('slow');
/** Both commands run these: `npm test` in process and with injected times, `test:slow` through the built programs. */
const END_TO_END = testsIn(
  'action/{nights,night-report,pull-request,comment}',
  'docs/{commands,tutorial}',
  'harness/commands/{bisect,doctor/examination,compare/two-pages,init/scaffold,init/workflow-replay}',
  'harness/browser/actions/revisions',
);
/** These share a process, and so its modules and browsers. They cannot use `vi.mock`. */
const SHARING = testsIn(
  '{action,ci,docs,package,renderer,scenarios}',
  'harness/{browser,cli,judge,pipeline,revisions,sources,store,targets,timing}',
  'harness/page/{clock,engines,forms,gpu-timer,realms}',
  'harness/commands/{bisect,blame,compare,doctor,init,run}',
  'harness/instruments/{calls,heap,load,picture}',
);

const project = (test: ProjectConfig) => ({
  // Vite would look for each instrument's index.js on disk, where there is only index.ts.
  build: { dynamicImportVarsOptions: { exclude: [/./] } },
  test: {
    // Limits against a hang, not speed targets: a software rasteriser on a shared runner is slow.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    // Node parses this file at each of hundreds of starts, and no test leaves the machine.
    env: { NODE_EXTRA_CA_CERTS: '' },
    setupFiles: ['tests/support/setup.ts'],
    ...test,
  },
});

export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: 2,
    sequence: { sequencer: SlowFirst },
    projects:
      mode === 'slow'
        ? [project({ name: 'slow', include: [...SLOW, ...END_TO_END], provide: { isEndToEnd: true } })]
        : [
            project({ name: 'shared', include: SHARING, isolate: false }),
            project({ name: 'alone', include: ['tests/**/*.test.ts'], exclude: [...SLOW, ...SHARING] }),
          ],
  },
}));
