import type { BufferData } from '../../../../page/graphics/byte-sizes.js';
import { heightOf, isSource, widthOf } from '../../../../page/graphics/image-sources.js';
import type { Context } from '../spies/webgl/context.js';
import { TEXTURE_CUBE_MAP, TEXTURE_CUBE_MAP_POSITIVE_X, UNSIGNED_BYTE } from '../spies/webgl/enums.js';
import { urlOf } from './image-urls.js';
import type { ResourceLog } from './resource-log.js';
import type { WriteListener } from './uploads.js';

/** Follows one call that the browser has accepted. */
export type GlFollower = (gl: Context, args: never[], method: string, result: never) => void;

const BUFFER_ROLES: Record<number, string> = { 34962: 'vertex ', 34963: 'index ', 35345: 'uniform ' };
/** RGB, RGBA, RGB8, RGBA8, SRGB8, SRGB8_ALPHA8 */
const COLOUR_FORMATS = [0x1907, 0x1908, 0x8051, 0x8058, 0x8c41, 0x8c43];

let formatNames: Map<unknown, string> | undefined;

/** Formats that extensions add, which are nearly all compressed, have no name here. */
function formatName(format: number): string {
  formatNames ??= new Map(
    Object.entries(globalThis.WebGL2RenderingContext ?? {}).map(([name, value]) => [value, name]),
  );
  return formatNames.get(format) ?? `0x${format.toString(16)}`;
}

const isFace = (target: number) => target >= TEXTURE_CUBE_MAP_POSITIVE_X && target < TEXTURE_CUBE_MAP_POSITIVE_X + 6;
export const textureAt = (gl: Context, target: number) => gl.texture(isFace(target) ? TEXTURE_CUBE_MAP : target);

/** Keeps the log of WebGL's textures, renderbuffers and buffers. */
export function followGlResources(log: ResourceLog, writes?: WriteListener): Record<string, GlFollower> {
  const pixelStores = new WeakMap<Context, Record<number, unknown>>();

  function allocateTexture(gl: Context, method: string, target: number, format: number, size: number[], type?: number) {
    const texture = textureAt(gl, target);
    if (!texture) return;
    const [width = 0, height = 0] = size;
    const isCube = texture.target === TEXTURE_CUBE_MAP;
    const isPicture = size.length === 2 && !isCube && COLOUR_FORMATS.includes(format) && type === UNSIGNED_BYTE;
    log.allocate(texture, method, {
      kind: 'texture',
      shape: `${size.join('×')} ${formatName(format)} ${isCube ? 'cube map' : 'texture'}`,
      picture: isPicture ? { width, height, isDecoded: false } : undefined,
    });
  }

  function fillTexture(gl: Context, args: unknown[], method: string, top = 0, rows = Number.POSITIVE_INFINITY) {
    const entry = log.entryOf(textureAt(gl, args[0] as number));
    if (!entry) return;
    if (log.uploaded === 0) return writes?.overwrite(entry);
    const data = args.find(isSource);
    log.upload(entry, method, data, data && urlOf(data));
    if (entry.picture && data) entry.picture.isDecoded = 'naturalWidth' in data || 'close' in data;
    const layout = `${args.filter((each) => each !== data)} ${JSON.stringify(pixelStores.get(gl))}`;
    writes?.upload({ entry, data, layer: `${args[0]} ${args[1]}`, start: top, end: top + rows, layout }, log.uploaded);
  }

  /** `size` and `type` read those from the arguments of a call that makes a level, and may fill it. */
  const specify =
    (size: (args: number[]) => number[], type?: (args: number[]) => number | undefined): GlFollower =>
    (gl, args: number[], method) => {
      const [target = 0, level, format = 0] = args;
      if (level === 0) allocateTexture(gl, method, target, format, size(args), type?.(args));
      fillTexture(gl, args, method);
    };
  const storage: GlFollower = (gl, [target = 0, , format = 0, ...size]: number[], method) =>
    allocateTexture(gl, method, target, format, size, UNSIGNED_BYTE);
  const fillRows =
    (rowsAt: number): GlFollower =>
    (gl, args: unknown[], method) => {
      const rows = isSource(args[6]) ? heightOf(args[6]) : Number(args[rowsAt]);
      fillTexture(gl, args, method, Number(args[3]), rows);
    };

  function allocateRenderbuffer(gl: Context, method: string, samples: number, [format = 0, ...size]: number[]) {
    if (!gl.renderbuffer) return;
    const shape = `${size.join('×')} ${formatName(format)} renderbuffer${samples > 1 ? ` with ${samples} samples` : ''}`;
    log.allocate(gl.renderbuffer, method, { kind: 'texture', shape });
    writes?.overwrite(log.entryOf(gl.renderbuffer));
  }

  function fillBuffer(gl: Context, method: string, target: number, start: number, data: BufferData, offset = 0) {
    const entry = log.entryOf(gl.buffer(target));
    if (!entry) return;
    const length = log.uploaded;
    if (length === 0) return writes?.overwrite(entry);
    log.upload(entry, method, data);
    const from = gl.traits.isWebGl2 ? offset * (data.BYTES_PER_ELEMENT ?? 1) : 0;
    writes?.upload({ entry, data, from, length, layer: '', start, end: start + length, layout: '' }, length);
  }

  const flat = (args: number[]) => args.slice(3, 5);
  const solid = (args: number[]) => args.slice(3, 6);
  return {
    bufferData(gl, [target, data, , offset], method) {
      const buffer = gl.buffer(target as never);
      const shape = `${BUFFER_ROLES[target as never] ?? ''}buffer`;
      if (buffer) log.allocate(buffer, method, { kind: 'buffer', shape });
      fillBuffer(gl, method, target as never, 0, data as never, offset);
    },
    bufferSubData: (gl, [target, start, data, offset], method) =>
      fillBuffer(gl, method, target as never, start as never, data as never, offset),
    texImage2D: specify(
      (args) => (isSource(args[5]) ? [widthOf(args[5]), heightOf(args[5])] : flat(args)),
      (args) => args[isSource(args[5]) ? 4 : 7],
    ),
    texImage3D: specify(solid),
    compressedTexImage2D: specify(flat),
    compressedTexImage3D: specify(solid),
    copyTexImage2D: specify((args) => args.slice(5, 7)),
    texStorage2D: storage,
    texStorage3D: storage,
    texSubImage2D: fillRows(5),
    texSubImage3D: fillRows(6),
    compressedTexSubImage2D: fillRows(5),
    compressedTexSubImage3D: fillRows(6),
    texElementSubImage2D: (gl, args, method) => fillTexture(gl, args.slice(0, 4), method),
    renderbufferStorage: (gl, args, method) => allocateRenderbuffer(gl, method, 1, args.slice(1)),
    renderbufferStorageMultisample: (gl, args, method) => allocateRenderbuffer(gl, method, args[1] ?? 1, args.slice(2)),
    pixelStorei: (gl, [name = 0, value]) => void pixelStores.set(gl, { ...pixelStores.get(gl), [name]: value }),
  };
}
