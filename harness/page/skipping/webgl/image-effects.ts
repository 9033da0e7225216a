import { observation } from '../../hooks/observation.js';
import { Contents, readOut } from '../images/contents.js';
import { type Context, type Effects, faceOf } from './context.js';
import { GL } from './enums.js';
import { covers, type Image, type ImageStore, type Rectangle } from './images.js';

const contentsOf = (images: readonly Image[]) => images.map(({ contents }) => contents);
const run = () => (observation.paused ? 'harness' : 'page');
const readImages = (gl: Context) => gl.framebuffer(GL.READ_FRAMEBUFFER).read;
const passesScissor = (gl: Context, image: Image) => !gl.ask.isEnabled(GL.SCISSOR_TEST) || covers(gl.scissor, image);

/** Clears always run. One that leaves any bit of an image as it was leaves it as stale as it was. */
function clear(gl: Context, images: readonly Image[] = []): void {
  if (gl.isWebGl2 && gl.ask.isEnabled(GL.RASTERIZER_DISCARD)) return;
  gl.measureCanvas();
  for (const image of images) if (gl.clearable[image.aspect] && passesScissor(gl, image)) image.contents.reset();
}

function clearBuffer(gl: Context, buffer: number, index: number): void {
  const { drawBuffers, depth, stencil } = gl.target();
  if (buffer === GL.COLOR) clear(gl, drawBuffers[index]);
  if (buffer === GL.DEPTH || buffer === GL.DEPTH_STENCIL) clear(gl, depth);
  if (buffer === GL.STENCIL || buffer === GL.DEPTH_STENCIL) clear(gl, stencil);
}

function between([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: number[]): Rectangle {
  return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
}

/** A copy leaves alone the pixels for which it has no source. */
function liesWithin([x, y, width, height]: Rectangle, [source]: readonly Image[]): boolean {
  if (!source || x < 0 || y < 0) return false;
  const side = (full: number) => (Number.isFinite(full) ? Math.floor(full / 2 ** source.level) : 0);
  return x + width <= side(source.store.width) && y + height <= side(source.store.height);
}

function blitFramebuffer(gl: Context, ...args: number[]): void {
  const [from, to, mask = 0] = [between(args), between(args.slice(4)), args[8]];
  const [source, target] = [gl.framebuffer(GL.READ_FRAMEBUFFER), gl.target()];
  gl.measureCanvas();
  const copy = (inputs: Image[], outputs: Image[]) => {
    const isWhole = (image: Image) => liesWithin(from, inputs) && covers(to, image) && passesScissor(gl, image);
    for (const image of outputs) if (isWhole(image)) image.contents.reset();
    gl.flow.write(contentsOf(outputs), contentsOf(inputs), run());
  };
  if (mask & GL.COLOR_BUFFER_BIT) copy(source.read, target.drawn);
  if (mask & GL.DEPTH_BUFFER_BIT) copy(source.depth, target.depth);
  if (mask & GL.STENCIL_BUFFER_BIT) copy(source.stencil, target.stencil);
}

/** `area` holds the offset in the texture, the offset in the framebuffer, and the size. */
function copyToTexture(gl: Context, target: number, level: number, layer: number, area: number[]): void {
  const [toX = 0, toY = 0, x = 0, y = 0, width = 0, height = 0] = area;
  const image = gl.texture(target)?.image(level, layer, 'colour');
  if (!image) return;
  gl.hasDrawnTextures = true;
  gl.measureCanvas();
  const inputs = readImages(gl);
  if (liesWithin([x, y, width, height], inputs) && covers([toX, toY, width, height], image)) image.contents.reset();
  gl.flow.write([image.contents], contentsOf(inputs), run());
}

/** New storage for one level. A layer stands for one face of a cube map. */
function allocate(store: ImageStore | undefined, size: unknown[], level = 0, layer?: number): void {
  if (!store) return;
  const [width, height] = size.map((side) => (typeof side === 'number' ? side | 0 : Number.POSITIVE_INFINITY));
  if (level === 0) Object.assign(store, { width, height });
  for (const image of store.images) {
    if (image.level === level && (layer ?? image.layer) === image.layer) image.contents.reset();
  }
}

const allocateRenderbuffer = (gl: Context, size: number[]) =>
  allocate(gl.store(gl.ask.getParameter(GL.RENDERBUFFER_BINDING)), size);
const allocateTexture = (gl: Context, target: number, _levels: number, _format: number, ...size: number[]) =>
  allocate(gl.texture(target), size);

function texImage(gl: Context, target: number, level: number, _format: number, ...rest: unknown[]): void {
  // The short form takes its size from its source.
  allocate(gl.texture(target), rest.length > 3 ? rest : [undefined, undefined], level, faceOf(target));
}

function generateMipmap(gl: Context, target: number): void {
  const store = gl.texture(target);
  if (!store || store.images.length === 0) return;
  store.mipmaps ??= new Contents();
  store.mipmaps.reset();
  // Any level may be the base, so all count as inputs.
  const upper = contentsOf(store.images.filter(({ level }) => level > 0));
  gl.flow.write([store.mipmaps, ...upper], contentsOf(store.images), run());
}

/** The calls, other than draws, that read or write images. All of them really run. */
export const IMAGE_EFFECTS: Effects = {
  clear(gl, mask: number) {
    const { drawn, depth, stencil } = gl.target();
    if (mask & GL.COLOR_BUFFER_BIT) clear(gl, drawn);
    if (mask & GL.DEPTH_BUFFER_BIT) clear(gl, depth);
    if (mask & GL.STENCIL_BUFFER_BIT) clear(gl, stencil);
  },
  clearBufferfv: clearBuffer,
  clearBufferiv: clearBuffer,
  clearBufferuiv: clearBuffer,
  clearBufferfi: clearBuffer,
  blitFramebuffer,
  copyTexImage2D(gl, target: number, level: number, _format: number, ...area: number[]) {
    allocate(gl.texture(target), area.slice(2), level, faceOf(target));
    copyToTexture(gl, target, level, faceOf(target) ?? 0, [0, 0, ...area]);
  },
  copyTexSubImage2D: (gl, target: number, level: number, ...area: number[]) =>
    copyToTexture(gl, target, level, faceOf(target) ?? 0, area),
  copyTexSubImage3D: (gl, target: number, level: number, x: number, y: number, layer: number, ...area: number[]) =>
    copyToTexture(gl, target, level, layer, [x, y, ...area]),
  generateMipmap,
  readPixels: (gl) => readOut(contentsOf(readImages(gl)), gl.flow.pixels, !observation.paused),
  texImage2D: texImage,
  texImage3D: texImage,
  texStorage2D: allocateTexture,
  texStorage3D: allocateTexture,
  renderbufferStorage: (gl, _target: number, _format: number, ...size: number[]) => allocateRenderbuffer(gl, size),
  renderbufferStorageMultisample: (gl, _target: number, _samples: number, _format: number, ...size: number[]) =>
    allocateRenderbuffer(gl, size),
};
