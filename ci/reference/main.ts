// Rewrites the pages of the manual that are made from the code: npm run docs
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../harness/system/bundles.js';
import { REFERENCE_PAGES } from './index.js';

for (const [file, make] of Object.entries(REFERENCE_PAGES)) writeFileSync(join(PACKAGE_ROOT, file), make());
