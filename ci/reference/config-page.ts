import * as z from 'zod';
import { configSchema, pageSchema } from '../../harness/config/config.js';
import { expectationSchema } from '../../harness/config/expectation.js';
import { loadSettingsShape } from '../../harness/model/settings.js';
import { code, page, table } from './markdown.js';

type Shape = Record<string, z.ZodType>;

/** An object with no description of its own is listed key by key. */
function keyRows(shape: Shape, prefix = ''): string[][] {
  return Object.entries(shape).flatMap(([key, schema]) => {
    if (schema.description) return [[code(prefix + key), schema.description]];
    const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
    if (inner instanceof z.ZodObject) return keyRows(inner.shape, `${prefix}${key}.`);
    throw new Error(`The config key ${prefix}${key} has no description. Add .describe() to its schema.`);
  });
}

const keyTable = (shape: Shape) => table(['Key', 'Meaning'], keyRows(shape));
const withoutLoadSettings = (shape: Shape) =>
  Object.fromEntries(Object.entries(shape).filter(([key]) => !(key in loadSettingsShape)));

export function configPage(): string {
  return page('Config', [
    `\`framegate.config.ts\` is optional; [here is one](pages.md). Its paths, and \`baselines/\`, are relative to its folder. An
unknown key is an error.`,
    keyTable(withoutLoadSettings(configSchema.shape)),
    '## A page',
    'A target named on the command line keeps the settings that it has here.',
    keyTable(withoutLoadSettings(pageSchema.shape)),
    '## Load settings',
    "A page or a scenario takes these. At the config's top level they apply to every page.",
    keyTable(loadSettingsShape),
    '## Expectations',
    `An expectation must hold whatever the baseline says, so \`--update\` cannot silence it. A \`--filter\` that leaves only one
of several related cases compares nothing.`,
    keyTable(expectationSchema.shape),
  ]);
}
