import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from './project.js';

/** esbuild options that bundle the first example in a renderer system's manual, followed by `epilogue`. */
export function manualExample(system, epilogue = '') {
  const manual = readFileSync(join(REPOSITORY, `docs/systems/${system}.md`), 'utf8');
  const [, loader, example] = manual.match(/```([jt]s)\n(.*?)```/s);
  return {
    stdin: { contents: example + epilogue, loader, resolveDir: REPOSITORY },
    alias: { [`framegate/renderer/${system}`]: join(REPOSITORY, `renderer/${system}/index.ts`) },
    bundle: true,
    write: false,
  };
}
