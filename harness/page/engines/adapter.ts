import type { SceneObjects } from './scene-objects.js';

/** What an adapter may ask of its realm, and tell it. */
export interface EngineHost {
  /** Present when the load looks for causes. */
  readonly objects: SceneObjects | undefined;
  readonly hasDrawn: boolean;
  readonly hasPipeline: boolean;
  nodeBuilt(): void;
}

export interface Engine {
  /** False means that `nodeBuilds` is unavailable, which is not the same as 0. */
  countsNodeBuilds(): boolean;
  /** What could not be hooked, in words for the user. */
  notes(): string[];
}

/** Waits for its engine to turn up in this realm, and does nothing to a page without it. */
export type EngineAdapter = (host: EngineHost) => Engine;

/** Routes the calls of a method through `around`. False when there is no such method to replace. */
export function intercept(
  target: unknown,
  name: string,
  around: (proceed: () => unknown, args: unknown[], self: unknown) => unknown,
): boolean {
  const original: unknown = Reflect.get(Object(target), name);
  if (typeof original !== 'function') return false;
  return Reflect.set(Object(target), name, function (this: unknown, ...args: unknown[]) {
    return around(original.bind(this, ...args), args, this);
  });
}
