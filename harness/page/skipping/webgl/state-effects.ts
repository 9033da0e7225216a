import { observation } from '../../hooks/observation.js';
import { type Context, type Effects, faceOf } from './context.js';
import { GL } from './enums.js';

type Handle = object | null;
const INDEX_BINDINGS = new Map<number, number>([
  [GL.ELEMENT_ARRAY_BUFFER, GL.ELEMENT_ARRAY_BUFFER_BINDING],
  [GL.COPY_READ_BUFFER, GL.COPY_READ_BUFFER_BINDING],
  [GL.COPY_WRITE_BUFFER, GL.COPY_WRITE_BUFFER_BINDING],
]);
/** No array of samplers is longer. */
const MOST_UNITS = 256;
const isOcclusion = (target: number) =>
  target === GL.ANY_SAMPLES_PASSED || target === GL.ANY_SAMPLES_PASSED_CONSERVATIVE;

function attachTexture(gl: Context, target: number, point: number, texture: Handle, level: number, layers: number[]) {
  gl.hasDrawnTextures = true;
  gl.framebuffer(target).attach(point, gl.store(texture), level | 0, layers);
}

function drawBuffers(gl: Context, buffers: Iterable<number>): void {
  gl.framebuffer(GL.FRAMEBUFFER).enable([...buffers].map((buffer) => buffer !== GL.NONE));
}

function stencilMask(gl: Context, mask: number): void {
  gl.clearable.stencil = (mask & 0xff) === 0xff;
}

/** The calls that change which images later calls use. */
export const STATE_EFFECTS: Effects = {
  bindTexture(gl, target: number, texture: WebGLTexture | null) {
    let units = gl.textures.get(target);
    if (!units) {
      units = [];
      gl.textures.set(target, units);
    }
    units[gl.ask.getParameter(GL.ACTIVE_TEXTURE) - GL.TEXTURE0] = texture;
  },
  linkProgram: (gl, program: WebGLProgram) => gl.programs.delete(program),
  uniform1i(gl, location: WebGLUniformLocation, value: number) {
    const place = gl.uniforms.get(location);
    if (place) place.values[place.index] = value | 0;
  },
  uniform1iv(gl, location: WebGLUniformLocation, list: ArrayLike<number>, from = 0, length = 0) {
    const place = gl.uniforms.get(location);
    const count = Math.min(length || list.length - from, MOST_UNITS);
    if (place) for (let at = 0; at < count; at++) place.values[place.index + at] = (list[from + at] as number) | 0;
  },
  bufferData(gl, target: number, data: number | Partial<Uint8Array> | null, _usage: number, from = 0, length = 0) {
    const binding = INDEX_BINDINGS.get(target);
    const buffer = binding && (gl.isWebGl2 || target === GL.ELEMENT_ARRAY_BUFFER) && gl.ask.getParameter(binding);
    if (!buffer || data === null) return;
    const { byteLength = Number(data), BYTES_PER_ELEMENT: size = 1 } = Object(data);
    gl.indexBytes.set(buffer, length ? length * size : byteLength - from * size);
  },

  framebufferTexture2D: (gl, target: number, point: number, face: number, texture: Handle, level: number) =>
    attachTexture(gl, target, point, texture, level, [faceOf(face) ?? 0]),
  framebufferTextureLayer: (gl, target: number, point: number, texture: Handle, level: number, layer: number) =>
    attachTexture(gl, target, point, texture, level, [layer | 0]),
  framebufferTextureMultiviewOVR(
    gl,
    target: number,
    point: number,
    texture: Handle,
    level: number,
    first: number,
    views: number,
  ) {
    const layers = Array.from({ length: Math.min(views, MOST_UNITS) }, (_, view) => first + view);
    attachTexture(gl, target, point, texture, level, layers);
  },
  framebufferRenderbuffer: (gl, target: number, point: number, _: number, renderbuffer: Handle) =>
    gl.framebuffer(target).attach(point, gl.store(renderbuffer), 0, [0]),
  drawBuffers,
  drawBuffersWEBGL: drawBuffers,
  readBuffer(gl, source: number) {
    gl.framebuffer(GL.READ_FRAMEBUFFER).readIndex = source === GL.BACK ? 0 : source - GL.COLOR_ATTACHMENT0;
  },

  scissor(gl, x: number, y: number, width: number, height: number) {
    gl.scissor = [x | 0, y | 0, width | 0, height | 0];
  },
  colorMask(gl, red: boolean, green: boolean, blue: boolean, alpha: boolean) {
    gl.clearable.colour = red && green && blue && alpha;
  },
  colorMaskiOES(gl, _buffer: number, red: boolean, green: boolean, blue: boolean, alpha: boolean) {
    gl.clearable.colour &&= red && green && blue && alpha;
  },
  depthMask(gl, isOn: boolean) {
    gl.clearable.depth = isOn;
  },
  stencilMask,
  stencilMaskSeparate: (gl, face: number, mask: number) => face !== GL.BACK && stencilMask(gl, mask),

  beginQuery(gl, target: number) {
    if (isOcclusion(target)) gl.query = observation.paused ? 'harness' : 'page';
  },
  endQuery(gl, target: number) {
    if (isOcclusion(target)) gl.query = undefined;
  },
  beginTransformFeedback: (gl) => gl.transformFeedbacks++,
  endTransformFeedback(gl) {
    gl.transformFeedbacks = Math.max(0, gl.transformFeedbacks - 1);
  },
};
