import type { Counters } from '../counters.js';
import { LiveResources, type Resource } from '../live-resources.js';
import { Setting } from '../setting.js';
import {
  BLEND,
  DITHER,
  ELEMENT_ARRAY_BUFFER,
  TEXTURE_2D,
  TEXTURE_2D_ARRAY,
  TEXTURE_3D,
  TEXTURE_CUBE_MAP,
} from './enums.js';
import type { BufferRange, Texture } from './resources.js';

/** What differs between new contexts. */
export interface ContextTraits {
  isWebGl2: boolean;
  textureUnits: number;
  drawBuffers: number;
  viewport: number[];
  scissor: number[];
}

const TEXTURE_TARGETS = [TEXTURE_2D, TEXTURE_CUBE_MAP, TEXTURE_3D, TEXTURE_2D_ARRAY];
const [LESS, ALWAYS, KEEP, CCW, BACK, FUNC_ADD, ALL_BITS] = [0x201, 0x207, 0x1e00, 0x901, 0x405, 0x8006, 0xffffffff];

function initialSettings({ drawBuffers, viewport, scissor }: ContextTraits) {
  return {
    blend: new Setting([0], drawBuffers),
    blendColor: new Setting([0, 0, 0, 0]),
    blendEquation: new Setting([FUNC_ADD, FUNC_ADD], drawBuffers),
    blendFunc: new Setting([1, 0, 1, 0], drawBuffers),
    colorMask: new Setting([1, 1, 1, 1], drawBuffers),
    cullFace: new Setting([BACK]),
    frontFace: new Setting([CCW]),
    depthFunc: new Setting([LESS]),
    depthMask: new Setting([1]),
    depthRange: new Setting([0, 1]),
    polygonOffset: new Setting([0, 0, 0]),
    stencilFunc: new Setting([ALWAYS, 0, ALL_BITS], 2),
    stencilMask: new Setting([ALL_BITS], 2),
    stencilOp: new Setting([KEEP, KEEP, KEEP], 2),
    viewport: new Setting(viewport),
    scissor: new Setting(scissor),
  };
}

export type Settings = ReturnType<typeof initialSettings>;

/** The shadow of a context's state, from its creation or restoration until its loss. */
export class Context {
  readonly handle: WeakRef<WebGL2RenderingContext>;
  readonly counters: Counters;
  readonly live: LiveResources;
  readonly traits: ContextTraits;
  readonly settings: Settings;
  readonly resources = new WeakMap<object, Resource>();
  /** Called with each extension object that the page obtains. */
  readonly adopt: (extension: object) => void;

  program: Resource | null = null;
  drawFramebuffer: Resource | null = null;
  renderbuffer: Resource | null = null;
  /** By target, except the element buffer, which belongs to the vertex array. */
  readonly buffers = new Map<number, Resource | null>();
  readonly uniformRanges: BufferRange[] = [];
  readonly defaultVertexArray: { elements: Resource | null } = { elements: null };
  vertexArray = this.defaultVertexArray;
  readonly defaultTransformFeedback: { readonly ranges: BufferRange[] } = { ranges: [] };
  transformFeedback = this.defaultTransformFeedback;
  activeUnit = 0;
  /** Indexed by `textureSlot`. */
  readonly textures: (Texture | null)[];
  readonly capabilities = new Map<number, Setting>();

  constructor(
    gl: WebGL2RenderingContext,
    counters: Counters,
    traits: ContextTraits,
    adopt: (extension: object) => void,
  ) {
    this.handle = new WeakRef(gl);
    this.counters = counters;
    this.live = new LiveResources(counters);
    this.traits = traits;
    this.adopt = adopt;
    this.settings = initialSettings(traits);
    this.textures = Array.from({ length: traits.textureUnits * TEXTURE_TARGETS.length }, () => null);
    this.capabilities.set(BLEND, this.settings.blend).set(DITHER, new Setting([1]));
  }

  capability(name: number): Setting {
    let setting = this.capabilities.get(name);
    if (!setting) {
      setting = new Setting([0]);
      this.capabilities.set(name, setting);
    }
    return setting;
  }

  /** Null for null; undefined for an object that GL refuses: deleted, foreign, or from before a loss. */
  usable<Kind extends Resource>(handle: object | null | undefined): Kind | null | undefined {
    if (handle === null || handle === undefined) return null;
    const resource = this.resources.get(handle) as Kind | undefined;
    return resource?.deleted ? undefined : resource;
  }

  buffer(target: number): Resource | null {
    return target === ELEMENT_ARRAY_BUFFER ? this.vertexArray.elements : (this.buffers.get(target) ?? null);
  }

  /** Where a unit keeps the binding for a target; -1 if that is no target. */
  textureSlot(target: number, unit = this.activeUnit): number {
    const index = target === TEXTURE_2D ? 0 : TEXTURE_TARGETS.indexOf(target);
    return index < 0 ? -1 : unit * TEXTURE_TARGETS.length + index;
  }

  texture(target: number): Texture | null {
    return this.textures[this.textureSlot(target)] ?? null;
  }
}
