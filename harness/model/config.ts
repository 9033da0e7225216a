import type { Loader } from 'esbuild';
import type { KeyInput, MouseButton, Page } from 'puppeteer-core';
import * as z from 'zod';
import { expectationSchema, nodeFunction } from './expectation.js';
import { isGatedCount, METRIC_NAMES, metricInfo } from './metrics.js';
import type { Expectation, LoadSettings } from './scenario.js';
import { loadSettingsShape } from './settings.js';
import { suggest } from './suggestion.js';
import { settingsObject } from './validation.js';

/** In CSS pixels from the viewport's top left corner. */
export type Point = readonly [x: number, y: number];

export interface ActionContext {
  page: Page;
  /** Runs measured frames. */
  step(frames?: number): Promise<void>;
  /** Presses at `from`, moves to `to` in even parts with a frame after each, lets go, and runs one more frame. */
  drag(from: Point, to: Point, options?: { frames?: number; button?: MouseButton }): Promise<void>;
  /** Turns the wheel over `at` by `deltaY` pixels in all, in even parts with a frame after each. */
  wheel(at: Point, deltaY: number, options?: { frames?: number }): Promise<void>;
  /** Holds keys down together for some frames, lets go, and runs one more frame. */
  keys(keys: KeyInput | readonly KeyInput[], options?: { frames?: number }): Promise<void>;
}
export type Action = (context: ActionContext) => unknown;
/** A function or an expression, evaluated in the page. */
export type Condition = string | (() => unknown);

export interface PageConfig extends LoadSettings {
  /** An `.html` file, a folder that holds `index.html`, a script, or an http(s) URL. */
  target: string;
  /** The case's id and its baseline's name. Default: made from `target`. */
  name?: string;
  /** Where in the site to go: `/viewer.html?model=car`. */
  path?: string;
  expect?: readonly Expectation<{ action?: string }>[];
  /** Warm-up starts once this is true and the page has drawn. */
  ready?: Condition;
  /** From warm-up on, the clock holds after each frame until this is true. */
  settled?: Condition;
  /** Runs after loading and before warm-up, to click "Start". */
  prepare?(page: Page): unknown;
  /** Each is one more case, whose steps are the measured frames. */
  actions?: Record<string, Action>;
}

/** `frames`, `viewport` and `allow` here apply to every page. */
export interface Config extends LoadSettings {
  /** Pages, scenario files and folders of scenarios. Default: every `*.scenario.ts` outside `node_modules`. */
  targets?: readonly (string | PageConfig)[];
  /** How far a metric may rise: `'10%'`, or an amount in its unit. `frame.*` covers a whole family. */
  tolerances?: Record<string, number | `${number}%`>;
  /** Requests to other origins, by URL prefix: `map` serves them from a folder, and `block` answers with nothing. */
  network?: { map?: Record<string, string>; block?: readonly string[] };
  /** The command that installs a revision's dependencies, for `compare` and `bisect`. */
  install?: string;
  /** The command that builds the site, run before measuring. */
  build?: string;
  /** esbuild's options of these names, for what framegate bundles. */
  alias?: Record<string, string>;
  define?: Record<string, string>;
  loader?: Record<string, Loader>;
}

export function defineConfig(config: Config): Config {
  return config;
}

const FAMILIES = ['frame.*', 'startup.*', 'teardown.*', 'time.*', 'task.*'];
const TOLERATED = [...METRIC_NAMES.filter((name) => isGatedCount(name) || name.startsWith('time.')), ...FAMILIES];
const toleranceKey = z.string().superRefine((key, context) => {
  if (TOLERATED.includes(key) || metricInfo(key)?.kind === 'time') return;
  context.addIssue(
    metricInfo(key)
      ? `"${key}" never gates, so it takes no tolerance.`
      : `Unknown metric "${key}".${suggest(key, TOLERATED)}`,
  );
});
const TOLERANCE_FORM = "Expected a percentage such as '10%', or an amount of 0 or more in the metric's unit";
const tolerance = z.union(
  [z.number().nonnegative(TOLERANCE_FORM), z.string().regex(/^(\d+\.?\d*|\.\d+) ?%$/, TOLERANCE_FORM)],
  {
    error: TOLERANCE_FORM,
  },
);
const LOADERS = 'base64 binary copy css dataurl default empty file js json jsx local-css text ts tsx'.split(
  ' ',
) as Loader[];
const condition = z.union([z.string().min(1), nodeFunction<() => unknown>()]);
const urlPrefix = z
  .string()
  .refine(
    (text) => /^(http|ws)s?:\/\/[^*]+$/i.test(text) && URL.canParse(text),
    "Expected the start of a URL, with no wildcard, such as 'https://cdn.example.com/models/'",
  );

const pageSchema = settingsObject({
  target: z.string().min(1),
  name: z.string().min(1).optional(),
  path: z.string().optional(),
  ...loadSettingsShape,
  expect: z.array(expectationSchema).optional(),
  ready: condition.optional(),
  settled: condition.optional(),
  prepare: nodeFunction<(page: Page) => unknown>().optional(),
  actions: z.record(z.string().min(1), nodeFunction<Action>()).optional(),
});

export const configSchema = settingsObject({
  targets: z.array(z.union([z.string().min(1), pageSchema])).optional(),
  ...loadSettingsShape,
  tolerances: z.record(toleranceKey, tolerance).optional(),
  network: settingsObject({
    map: z.record(urlPrefix, z.string().min(1)).optional(),
    block: z.array(urlPrefix).optional(),
  }).optional(),
  install: z.string().optional(),
  build: z.string().optional(),
  alias: z.record(z.string(), z.string()).optional(),
  define: z.record(z.string(), z.string()).optional(),
  loader: z
    .record(z.string().startsWith('.', "A loader's key is an extension, such as '.glsl'"), z.enum(LOADERS))
    .optional(),
});

export type CheckedConfig = z.infer<typeof configSchema>;
export type CheckedPage = z.infer<typeof pageSchema>;
export type Tolerances = NonNullable<CheckedConfig['tolerances']>;
