import type { KeyInput, MouseButton, Page } from 'puppeteer-core';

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
