import type { SceneObject } from './scene-objects.js';

/** An engine's name for a texture or buffer. With an owner it is what that object uses it for, such as "position". */
export interface ResourceName {
  name: string;
  owner?: SceneObject;
}

/** Holds a name that may be given later, without keeping what it names alive. */
export interface NameHolder {
  given?: ResourceName;
}

/**
 * Adapters write it, and instruments read it. A key is a WebGL or WebGPU texture, renderbuffer or buffer or, where the
 * engine hides that, the typed array or image that it is filled from. It may be named before or after its upload.
 */
export class ResourceNames {
  readonly #holders = new WeakMap<object, NameHolder>();

  /** The first name stays. `describe` is called only if one is needed, and a key that is no object is ignored. */
  give(key: unknown, describe: () => ResourceName | undefined): void {
    if (typeof key === 'object' && key !== null) this.holderOf(key).given ??= describe();
  }

  holderOf(key: object): NameHolder {
    const holder = this.#holders.get(key) ?? {};
    this.#holders.set(key, holder);
    return holder;
  }
}
