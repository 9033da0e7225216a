import { onTestFinished, vi } from 'vitest';
import * as settings from '../../harness/model/settings.js';
import * as configFile from '../../harness/targets/config-file.js';
import { CALLS_AND_PICTURE } from './pages.js';

const { resolveSettings } = settings;
const { loadConfig } = configFile;

/** For cases that the manual or `init` wrote: in this test, those run in process are small, and only count calls. */
export function shrinkCases() {
  const small = { warmup: 2, measure: 4, viewport: { width: 128, height: 72 } };
  const spies = [
    vi.spyOn(settings, 'resolveSettings').mockImplementation((...args) => ({ ...resolveSettings(...args), ...small })),
    vi.spyOn(configFile, 'loadConfig').mockImplementation(async (...args) => {
      const { root, config } = await loadConfig(...args);
      return { root, config: { ...config, instruments: CALLS_AND_PICTURE } };
    }),
  ];
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
  });
}
