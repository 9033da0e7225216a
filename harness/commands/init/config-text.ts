import { posix } from 'node:path';
import { buildCommand, SITE } from './build-command.js';
import type { DetectedProject } from './detect-project.js';

export const CONFIG_FILE = 'framegate.config.ts';

const literal = (text: string) => (/^[\w ./=&-]*$/.test(text) ? `'${text}'` : JSON.stringify(text));

function pageLines(detected: DetectedProject & Required<Pick<DetectedProject, 'page'>>, warmup?: number): string[] {
  const { page, name = '', scenarios } = detected;
  const build = buildCommand(detected);
  const why = page.isVite
    ? 'With source maps, so that findings name your own lines.'
    : 'Remove this if the page needs no build.';
  const parts = build
    ?.split(/(?<= && )/)
    .map(literal)
    .join(' +\n    ');
  return [
    ...(build ? [`// ${why}`, `build: ${parts},`] : []),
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
    '// The settings are described in node_modules/framegate/docs/config.md.',
    "import { defineConfig } from 'framegate';",
    '',
    'export default defineConfig({',
    ...lines.map((line) => `  ${line}`),
    '});',
    '',
  ].join('\n');
}
