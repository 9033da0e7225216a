import { block } from '../../../../page/graphics/byte-sizes.js';
import type { Pass } from '../meter/work.js';
import type { Context, Contexts, Gl } from './context.js';
import { faceOf, type Image, type Images } from './images.js';

/** What a framebuffer draws to. */
export interface Target extends Pass {
  readonly width: number;
  readonly height: number;
  readonly framebuffer: WebGLFramebuffer | null;
  readonly colour: Image | undefined;
  /** The depth or stencil image, what it is a part of, and which part. */
  readonly tests: { image: Image; owner: object; part: string } | undefined;
  readonly hasDepth: boolean;
  readonly hasStencil: boolean;
}

interface Attachment {
  owner: object;
  level: number;
  face: number;
  layer: number;
}
type N = number;
type Owner = object | null;

function canvasTarget(gl: Gl): Target {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const { depth = false, stencil = false, antialias } = gl.getContextAttributes() ?? {};
  const image = { internalFormat: 0, format: block(4), width, height, depth: 1, samples: antialias ? 4 : 0 };
  return {
    name: `canvas ${width}×${height}`,
    width,
    height,
    framebuffer: null,
    colour: image,
    tests: depth || stencil ? { image, owner: gl, part: `${width} ${height}` } : undefined,
    hasDepth: depth,
    hasStencil: stencil,
  };
}

/** Knows what is attached to each framebuffer. */
export class Targets {
  readonly #attachments = new WeakMap<WebGLFramebuffer, Map<number, Attachment>>();
  readonly #current = new WeakMap<Context, { target: Target; frame: number; attachments: unknown }>();
  readonly #contexts: Contexts;
  readonly #images: Images;

  constructor(contexts: Contexts, images: Images) {
    this.#contexts = contexts;
    this.#images = images;
    contexts.on('framebufferRenderbuffer', ({ gl }, [binding, point, , owner]: [N, N, N, Owner]) =>
      this.#attach(gl, binding, point, owner && { owner, level: 0, face: 0, layer: 0 }),
    );
    contexts.on('framebufferTexture2D', ({ gl }, [binding, point, face, owner, level]: [N, N, N, Owner, N]) =>
      this.#attach(gl, binding, point, owner && { owner, level: level | 0, face: faceOf(gl, face), layer: 0 }),
    );
    contexts.on('framebufferTextureLayer', ({ gl }, [binding, point, owner, level, layer]: [N, N, Owner, N, N]) =>
      this.#attach(gl, binding, point, owner && { owner, level: level | 0, face: 0, layer }),
    );
  }

  /** The target of draws now. It is the same object for as long as a pass lasts. */
  current(context: Context): Target | undefined {
    const { gl, framebuffer } = context;
    const { frame } = this.#contexts.meter;
    const attachments = framebuffer && this.#attachments.get(framebuffer);
    const known = this.#current.get(context);
    if (known?.frame === frame && known.attachments === attachments && this.#hasSameSize(gl, known.target)) {
      return known.target;
    }
    const target = this.describe(gl, framebuffer);
    if (target) this.#current.set(context, { target, frame, attachments });
    return target;
  }

  /** Undefined for a framebuffer with nothing attached by the methods of WebGL itself. */
  describe(gl: Gl, framebuffer: WebGLFramebuffer | null): Target | undefined {
    if (!framebuffer) return canvasTarget(gl);
    const attachments = this.#attachments.get(framebuffer) ?? new Map<number, Attachment>();
    const [depth, stencil] = [attachments.get(gl.DEPTH_ATTACHMENT), attachments.get(gl.STENCIL_ATTACHMENT)];
    const colour = this.#imageOf([...attachments].find(([point]) => point < gl.DEPTH_ATTACHMENT)?.[1]);
    const tested = depth ?? stencil;
    const image = this.#imageOf(tested);
    const { width, height } = colour ?? image ?? {};
    if (!width || !height) return undefined;
    return {
      name: `${colour ? 'render' : 'depth'} target ${width}×${height}`,
      width,
      height,
      framebuffer,
      colour,
      tests: tested &&
        image && { image, owner: tested.owner, part: `${width} ${height} ${tested.face} ${tested.layer}` },
      hasDepth: depth !== undefined,
      hasStencil: stencil !== undefined,
    };
  }

  #hasSameSize(gl: Gl, { framebuffer, width, height }: Target): boolean {
    if (!framebuffer) return gl.drawingBufferWidth === width && gl.drawingBufferHeight === height;
    const image = this.#imageOf(this.#attachments.get(framebuffer)?.values().next().value);
    return image?.width === width && image.height === height;
  }

  #imageOf(attachment: Attachment | undefined): Image | undefined {
    return attachment && this.#images.find(attachment.owner, attachment.level, attachment.face);
  }

  #attach(gl: Gl, binding: number, point: number, attachment: Attachment | null): void {
    const name = binding === gl.READ_FRAMEBUFFER ? gl.READ_FRAMEBUFFER_BINDING : gl.FRAMEBUFFER_BINDING;
    const framebuffer = gl.getParameter(name);
    if (!framebuffer) return;
    // A new map, by which `current` sees the change.
    const attachments = new Map(this.#attachments.get(framebuffer));
    for (const each of point === gl.DEPTH_STENCIL_ATTACHMENT ? [gl.DEPTH_ATTACHMENT, gl.STENCIL_ATTACHMENT] : [point]) {
      if (attachment) attachments.set(each, attachment);
      else attachments.delete(each);
    }
    this.#attachments.set(framebuffer, attachments);
  }
}
