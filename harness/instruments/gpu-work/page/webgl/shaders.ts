// The meter's own shaders.
import { RESULT_VARYING } from '../../model/glsl.js';
import type { Gl } from './context.js';

/** A sum is read out in two parts, split here, so that adding a tile's pixels loses no bit. */
export const SPLIT = 4096;
const LARGEST_TILE = 64;

const fragmentShader = (isEs3: boolean, input: string, result: string) =>
  isEs3
    ? `#version 300 es\n${input && `in ${input};`} out highp vec4 framegate_output; void main() { framegate_output = ${result}; }`
    : `${input && `varying ${input};`} void main() { gl_FragColor = ${result}; }`;

/** Puts out what a metered vertex shader found. */
export const pointShader = (isEs3: boolean): string =>
  fragmentShader(isEs3, `highp vec4 ${RESULT_VARYING}`, `floor(${RESULT_VARYING} + .5)`);

/** Stands in for a fragment shader that cannot be metered, so that its fragments still count and hide others. */
export const countingShader = (isEs3: boolean): string => fragmentShader(isEs3, '', 'vec4(0., 1., 0., 0.)');

export const COVER_SHADER = 'attribute vec2 corner; void main() { gl_Position = vec4(corner, 0., 1.); }';

/** Gives a tile's (low part of the operations, their high part, fragments, operations of the picked function). */
export const TILE_SHADER = `precision highp float;
uniform highp sampler2D sums;
uniform vec3 sizeAndSide;
void main() {
  vec2 corner = floor(gl_FragCoord.xy) * sizeAndSide.z;
  vec2 extent = min(vec2(sizeAndSide.z), sizeAndSide.xy - corner);
  vec4 total = vec4(0.);
  for (float y = .5; y < ${LARGEST_TILE}.; y++) {
    if (y > extent.y) break;
    for (float x = .5; x < ${LARGEST_TILE}.; x++) {
      if (x > extent.x) break;
      vec4 pixel = texture2D(sums, (corner + vec2(x, y)) / sizeAndSide.xy);
      float high = floor(pixel.x / ${SPLIT}.);
      total += vec4(pixel.x - high * ${SPLIT}., high, pixel.yz);
    }
  }
  gl_FragColor = total;
}`;

/** Throws the compiler's first complaint if it does not link. That is no GL error, so the page cannot see it. */
export function link(gl: Gl, vertex: string, fragment: string, attributes: Iterable<[string, number]>): WebGLProgram {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((source, index) => {
    const shader = gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  for (const [name, location] of attributes) gl.bindAttribLocation(program, location, name);
  gl.linkProgram(program);
  const logs = gl.getProgramParameter(program, gl.LINK_STATUS)
    ? undefined
    : [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)].join('\n');
  for (const shader of shaders) gl.deleteShader(shader);
  if (!logs) return program;
  gl.deleteProgram(program);
  throw new Error(`its metered copy does not link: ${(/ERROR.*/.exec(logs) ?? /\S.*/.exec(logs))?.[0]}`);
}
