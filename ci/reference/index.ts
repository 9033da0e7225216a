import { cliPage } from './cli-page.js';
import { configPage } from './config-page.js';
import { metricsPage } from './metrics-page.js';

/** The pages of the manual that are made from the code. */
export const REFERENCE_PAGES = {
  'docs/cli.md': cliPage,
  'docs/config.md': configPage,
  'docs/metrics.md': metricsPage,
};
