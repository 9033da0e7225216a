import { afterAll, vi } from 'vitest';
import { cleanUp } from './cleanup.js';

// The next file may run in this process.
afterAll(async () => {
  vi.restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
  await cleanUp();
});
