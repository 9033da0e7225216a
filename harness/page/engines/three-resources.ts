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
interface Texture {
  isTexture?: boolean;
  name?: string;
}
interface Target {
  textures?: Texture[];
  _depthTexture?: Texture | null;
}
interface Light {
  shadow?: { map?: Target | null };
}
/** What a renderer keeps for each of three's objects. */
type Records = WeakMap<object, Record<string, unknown>>;

// Nothing here calls three's methods or getters: that would count as the page's script work.
const ownValue = (holder: object, key: string) => Object.getOwnPropertyDescriptor(holder, key)?.value;
const colourOf = (target: Target): Texture | undefined => target.textures?.[0] ?? ownValue(target, 'texture');
const depthOf = (target: Target): Texture | undefined => target._depthTexture ?? ownValue(target, 'depthTexture');
const recordIn = (backend: unknown, key: object) => (Object(backend).data as Records | undefined)?.get(key);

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
      this.nameHandles(recordIn(backend, stored), name);
    }
  }

  hookWebGLRenderer({ properties, shadowMap }: { properties?: object; shadowMap?: object }): void {
    const records: Records = new WeakMap();
    // It asks for a texture's record just before it makes the GL texture, and for another record soon after.
    let latest: [Record<string, unknown>, string | undefined] | undefined;
    intercept(properties, 'get', (proceed, [key]) => {
      if (latest) this.nameTexture(...latest);
      const record = proceed() as Record<string, unknown>;
      const texture: Texture | undefined = Object(key).isTexture ? Object(key) : colourOf(Object(key));
      records.set(Object(key), record);
      if (texture?.name) latest = [record, texture.name];
      return record;
    });
    intercept(shadowMap, 'render', (proceed, [lights]) => {
      const result = proceed();
      for (const light of Array.isArray(lights) ? lights : []) {
        const map = (light as Light).shadow?.map;
        const name = () => ({ name: 'shadow map', owner: this.describe(light) });
        for (const part of map ? [map, colourOf(map), depthOf(map)] : [])
          this.nameHandles(part && records.get(part), name);
      }
      return result;
    });
  }

  hookBackend(backend: unknown): void {
    intercept(backend, 'createTexture', (proceed, [texture]) => {
      const result = proceed();
      this.nameTexture(recordIn(backend, Object(texture)), Object(texture).name);
      return result;
    });
  }

  /** A shadow map is left to be named after its light. */
  private nameTexture(record: Record<string, unknown> | undefined, name: string | undefined): void {
    if (name && !name.endsWith('.shadowMap')) this.nameHandles(record, () => ({ name: String(name) }));
  }

  private nameHandles(record: Record<string, unknown> | undefined, name: () => ResourceName): void {
    for (const key of HANDLES) {
      if (record?.[key]) for (const handle of [record[key]].flat()) this.names.give(handle, name);
    }
  }
}
