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
  viewport?: { width: number; height: number; pixelRatio?: number };
  /** Faults that are not errors here: `'blank'`, `'context-loss'`, or a pattern for a message. */
  allow?: string | RegExp | readonly (string | RegExp)[];
}

export interface ScenarioContext<Params> {
  /** In the document, and as large as the viewport, with `pixelRatio` pixels to each of the viewport's. */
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
