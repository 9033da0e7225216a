import type { CountMetric } from './metrics.js';

export type ParamValue = string | number | boolean;
export type ParamLists = Record<string, readonly ParamValue[]>;
export type ParamsOf<Lists extends ParamLists> = { -readonly [Name in keyof Lists]: Lists[Name][number] };

/** `HTMLCanvasElement` wherever DOM types are loaded. Node code reads these types too, without them. */
type Canvas = typeof globalThis extends { HTMLCanvasElement: { prototype: infer Element } } ? Element : unknown;

/** What scenarios and pages both take. */
export interface LoadSettings {
  /** How many frames warm up (default 30) and how many are measured (default 60). A number sets the latter. */
  frames?: number | { warmup?: number; measure?: number };
  /** In pixels, at a pixel ratio of 1. Default: 256 × 256 for a scenario, 800 × 600 for a page. */
  viewport?: { width: number; height: number };
  /** Faults that are not errors here: `'blank'`, `'context-loss'`, or a pattern for a message. */
  allow?: string | RegExp | readonly (string | RegExp)[];
}

type Bound<Params> = number | ((params: Params) => number);

export type Expectation<Params = Record<string, ParamValue>> = {
  /** Only the cases with these values, or with one of a list. */
  where?: { [Name in keyof Params]?: Params[Name] | readonly Params[Name][] };
} & (
  | {
      metric: CountMetric;
      equals?: Bound<Params>;
      atMost?: Bound<Params>;
      atLeast?: Bound<Params>;
      /** The metric is the same in all cases that differ only in this param. */
      flatOver?: keyof Params & string;
    }
  | {
      /** The picture is the same in all cases that differ only in this param. */
      samePictureOver: keyof Params & string;
    }
);

export interface ScenarioContext<Params> {
  /** In the document, and as large as the viewport. */
  canvas: Canvas;
  params: Params;
  /** Seeded, in [0, 1). Every case gets the same sequence, whatever an engine takes from `Math.random`. */
  random(): number;
}

export interface Scene {
  /** Draws one frame, and may be async. `index` starts at 0 and runs on through warm-up and measured frames. */
  frame(index: number): unknown;
  /** Frees everything; what is left is `teardown.objectsKept`. */
  dispose?(): unknown;
  /** Hot paths, timed by tinybench as `task.<name>`. */
  tasks?: Record<string, () => unknown>;
}

export interface Scenario<Lists extends ParamLists = ParamLists> extends LoadSettings {
  name: string;
  /** One case runs for each combination. */
  params?: Lists;
  setup(context: ScenarioContext<ParamsOf<Lists>>): Scene | Promise<Scene>;
  expect?: readonly Expectation<NoInfer<ParamsOf<Lists>>>[];
}
