import { posix } from 'node:path';
import type { DetectedProject } from './detect-project.js';

export const CONFIG_FILE = 'framegate.config.ts';
/** Vite builds into this folder, so that the app's real `dist` never gains source maps. */
export const BUILD_FOLDER = '.framegate';
const SITE = `${BUILD_FOLDER}/site`;
const EXEC = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx' };

const literal = (text: string) => (/^[\w ./=-]*$/.test(text) ? `'${text}'` : JSON.stringify(text));

function pageLines(
  { page, name = '', packageManager, scenarios }: DetectedProject & Required<Pick<DetectedProject, 'page'>>,
  warmup: number | undefined,
): string[] {
  // Vite counts outDir from its root, and an app that is deployed under a path is served here from the top.
  const outDir = posix.relative(`/${posix.dirname(page.file)}`, `/${SITE}`);
  const build = `${EXEC[packageManager]} vite build --sourcemap --base=/ --outDir ${outDir} --emptyOutDir`;
  return [
    ...(page.isVite ? ['// With source maps, so that findings name your own lines.', `build: ${literal(build)},`] : []),
    'targets: [',
    '  {',
    `    name: ${literal(posix.basename(name).replace(/[^\w-]+/g, '-') || 'app')},`,
    `    target: ${literal(page.isVite ? SITE : page.file)},`,
    ...(warmup === undefined
      ? []
      : ['    // The page has finished loading by then.', `    frames: { warmup: ${warmup} },`]),
    '    // If the app waits for a click:',
    "    // prepare: (page) => page.click('#start'),",
    '  },',
    ...scenarios.map((file) => `  ${literal(file)},`),
    '],',
  ];
}

/** The first `framegate.config.ts` of a project. */
export function configText(detected: DetectedProject, warmup?: number): string {
  const { page } = detected;
  const lines = page
    ? pageLines({ ...detected, page }, warmup)
    : ['// Every *.scenario.ts is measured. To measure a page too, list both:', "// targets: ['scenarios', 'dist'],"];
  return [
    '// The settings are described in node_modules/framegate/docs/pages.md.',
    "import { defineConfig } from 'framegate';",
    '',
    'export default defineConfig({',
    ...lines.map((line) => `  ${line}`),
    '});',
    '',
  ].join('\n');
}
