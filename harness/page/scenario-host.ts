import type { BoundRequest } from '../model/protocol.js';
import type { Params } from '../model/result.js';
import type { ScenarioContext, Scene } from '../model/scenario.js';
import { randomStream } from './determinism/random.js';

interface Scenario {
  setup(context: ScenarioContext<Params>): Scene | Promise<Scene>;
  expect?: readonly object[];
}

/** JSON has no functions or patterns, and turns NaN into null, which Node then refuses. */
function toPlain(_key: string, value: unknown): unknown {
  if (typeof value === 'function') return { isFunction: true };
  return value instanceof RegExp ? { source: value.source, flags: value.flags } : value;
}

/** Runs the page's scenario. What it throws is reported as any page error is. */
export class ScenarioHost {
  #scenario: Scenario | undefined;
  #isLoaded = false;
  #scene: Scene | undefined;
  #canvas: HTMLCanvasElement | undefined;
  #index = 0;
  #unfinished = 0;

  get waiting(): boolean {
    return !this.#isLoaded || this.#unfinished > 0;
  }

  get tasks(): NonNullable<Scene['tasks']> {
    return this.#scene?.tasks ?? {};
  }

  taskNames(): string[] {
    return Object.keys(this.tasks);
  }

  register(scenario: Scenario): void {
    this.#scenario = scenario;
    this.#isLoaded = true;
  }

  describe(): string {
    return JSON.stringify(this.#scenario ?? null, toPlain);
  }

  bounds(requests: BoundRequest[]): unknown[] {
    return requests.map(({ expectation, key, params }) =>
      Reflect.get(this.#scenario?.expect?.[expectation] ?? {}, key)(params),
    );
  }

  /** It may be called again after `dispose`, and then starts afresh, on a new canvas. */
  setup(params: Params): void {
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * devicePixelRatio));
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    if (devicePixelRatio !== 1) Object.assign(canvas.style, { width: `${innerWidth}px`, height: `${innerHeight}px` });
    canvas.style.display = 'block';
    this.#canvas?.remove();
    document.body.append(canvas);
    this.#canvas = canvas;
    this.#scene = undefined;
    this.#index = 0;
    this.#run(async () => {
      this.#scene = await this.#scenario?.setup({ canvas, params, random: randomStream('scenario') });
      if (typeof this.#scene?.frame !== 'function')
        throw new Error('setup must return an object with a frame function');
    });
  }

  readonly frame = (): void => this.#run(() => this.#scene?.frame(this.#index++));

  /** Returns whether the scene has a `dispose`. */
  dispose(): boolean {
    this.#run(() => this.#scene?.dispose?.());
    return this.#scene?.dispose !== undefined;
  }

  #run(work: () => unknown): void {
    this.#unfinished++;
    void new Promise((resolve) => resolve(work())).catch(reportError).finally(() => this.#unfinished--);
  }
}
