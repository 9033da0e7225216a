import { intercept } from './adapter.js';
import type { ResourceName, ResourceNames } from './resource-names.js';
import type { SceneObject } from './scene-objects.js';

interface Attribute {
  array?: object;
  /** The buffer that an interleaved attribute shares with others. */
  data?: Attribute;
}
interface Drawn {
  geometry?: { index?: Attribute | null; attributes?: Record<string, Attribute> };
  instanceMatrix?: Attribute;
  instanceColor?: Attribute | null;
}
interface Target {
  texture?: Texture;
  depthTexture?: Texture | null;
}
interface Texture extends Target {
  isTexture?: boolean;
  name?: string;
}
interface Light {
  shadow?: { map?: Target | null };
}
/** What a renderer keeps for each of three's objects: `properties` in WebGLRenderer, and the others' backend. */
interface Store {
  has?(key: object): boolean;
  get(key: object): Record<string, unknown>;
}

const HANDLES = [
  '__webglTexture',
  '__webglDepthbuffer',
  '__webglDepthRenderbuffer',
  '__webglColorRenderbuffer',
  'texture',
  'textureGPU',
  'buffer',
  'bufferGPU',
];

/** Names the GPU objects behind three's attributes, textures and shadow maps. */
export class ThreeResources {
  constructor(
    private readonly names: ResourceNames,
    private readonly describe: (object: object) => SceneObject,
  ) {}

  /** Call it after the object has been drawn, when its buffers exist. */
  nameBuffers(object: object, backend: unknown): void {
    const { geometry, instanceMatrix, instanceColor } = object as Drawn;
    const attributes = { ...geometry?.attributes, index: geometry?.index, instanceMatrix, instanceColor };
    for (const [role, attribute] of Object.entries(attributes)) {
      if (!attribute) continue;
      const stored = attribute.data ?? attribute;
      const name = () => ({ name: attribute.data ? 'interleaved attributes' : role, owner: this.describe(object) });
      this.names.give(stored.array, name);
      if ((backend as Store | undefined)?.has?.(stored)) this.nameHandles((backend as Store).get(stored), name);
    }
  }

  hookWebGLRenderer({ properties, shadowMap }: { properties?: Store; shadowMap?: object }): void {
    const read = properties?.get?.bind(properties);
    if (!read) return;
    // It asks for a texture's record just before it makes the GL texture, and for another record soon after.
    let latest: [Record<string, unknown>, string | undefined] | undefined;
    intercept(properties, 'get', (proceed, [key]) => {
      if (latest) this.nameTexture(...latest);
      const record = proceed() as Record<string, unknown>;
      const texture: Texture | undefined = Object(key).isTexture ? key : Object(key).texture;
      if (texture?.name) latest = [record, texture.name];
      return record;
    });
    intercept(shadowMap, 'render', (proceed, [lights]) => {
      const result = proceed();
      for (const light of Array.isArray(lights) ? lights : []) {
        const map = (light as Light).shadow?.map;
        const name = () => ({ name: 'shadow map', owner: this.describe(light) });
        for (const part of [map, map?.texture, map?.depthTexture]) if (part) this.nameHandles(read(part), name);
      }
      return result;
    });
  }

  hookBackend(backend: unknown): void {
    intercept(backend, 'createTexture', (proceed, [texture]) => {
      const result = proceed();
      this.nameTexture((backend as Store).get(Object(texture)), Object(texture).name);
      return result;
    });
  }

  /** A shadow map is left to be named after its light. */
  private nameTexture(record: Record<string, unknown>, name: string | undefined): void {
    if (name && !name.endsWith('.shadowMap')) this.nameHandles(record, () => ({ name: String(name) }));
  }

  private nameHandles(record: Record<string, unknown>, name: () => ResourceName): void {
    for (const key of HANDLES) {
      if (record[key]) for (const handle of [record[key]].flat()) this.names.give(handle, name);
    }
  }
}
