import { linkProgram } from '../common/link.js';
import { type BatcherHost, type Color, WHITE } from './batcher.js';
import type { Geometry } from './geometry.js';
import { checkSampled, type Sampled, type Texture, whiteTexture } from './texture.js';

export interface Mesh {
  geometry: Geometry;
  /** Model to world: 16 numbers, column by column. */
  transform: Float32Array | number[];
  /** Multiplies the texture. Meshes are opaque, so alpha is ignored. Default: white. */
  color?: Color;
  texture?: Sampled;
  /** Default: true. */
  cullBackFaces?: boolean;
}

export interface MeshView {
  /** World to clip space: 16 numbers, column by column. */
  viewProjection: Float32Array | number[];
  /** The direction towards the light, in the world. Default: [0, 0, 1]. */
  light?: readonly [number, number, number];
  /** The brightness of a face that the light misses, from 0 to 1. Default: 0.3. */
  ambient?: number;
}

const VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 viewProjection, model;
uniform bool bottomUp;
out vec3 vNormal;
out vec2 vUv;
void main() {
  // The inverse transpose, up to a positive factor: right under uneven scale and under mirroring.
  mat3 m = mat3(model);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  vNormal = cofactors * normal * (dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
  vUv = vec2(uv.x, bottomUp ? 1.0 - uv.y : uv.y);
  gl_Position = viewProjection * (model * vec4(position, 1.0));
}`;

const FRAGMENT = `
uniform sampler2D map;
uniform vec3 color;
uniform vec4 light;
in vec3 vNormal;
in vec2 vUv;
out vec4 fragment;
void main() {
  float size = length(vNormal);
  float facing = size > 0.0 ? dot(gl_FrontFacing ? vNormal : -vNormal, light.xyz) / size : 1.0;
  fragment = vec4(texture(map, vUv).rgb * color * mix(light.w, 1.0, max(facing, 0.0)), 1.0);
}`;

type Uniform = 'viewProjection' | 'model' | 'bottomUp' | 'color' | 'light';

/** Shades meshes. It binds a program, geometry and textures, and leaves depth and blending to its batcher. */
export class MeshProgram {
  readonly #host: BatcherHost;
  readonly #program: WebGLProgram;
  readonly #uniforms: Record<Uniform, WebGLUniformLocation | null>;
  readonly #white: Texture;
  readonly #viewProjection = new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
  readonly #light = new Float32Array([0, 0, 1, 0.3]);
  #viewChanged = true;
  #geometry: Geometry | undefined;
  #texture: Sampled | undefined;

  constructor(host: BatcherHost) {
    const program = linkProgram(host.gl, 'mesh', VERTEX, FRAGMENT);
    const locate = (name: Uniform) => host.gl.getUniformLocation(program, name);
    this.#host = host;
    this.#program = program;
    this.#uniforms = {
      viewProjection: locate('viewProjection'),
      model: locate('model'),
      bottomUp: locate('bottomUp'),
      color: locate('color'),
      light: locate('light'),
    };
    this.#white = whiteTexture(host);
  }

  setView({ viewProjection, light = [0, 0, 1], ambient = 0.3 }: MeshView): void {
    checkMatrix('viewProjection', viewProjection);
    const length = Math.hypot(...light) || 1;
    this.#viewProjection.set(viewProjection);
    this.#light.set([light[0] / length, light[1] / length, light[2] / length, ambient]);
    this.#viewChanged = true;
  }

  /** Call it whenever other code may have changed the bindings. */
  use(): void {
    this.#host.gl.useProgram(this.#program);
    this.#geometry = undefined;
    this.#texture = undefined;
  }

  draw({ geometry, transform, color = WHITE, texture = this.#white }: Mesh): void {
    const { gl } = this.#host;
    const uniforms = this.#uniforms;
    if (geometry.disposed) throw new Error('This geometry was disposed. Make a new one, or stop drawing with it.');
    checkSampled(this.#host, texture);
    checkMatrix('transform', transform);

    if (this.#viewChanged) {
      gl.uniformMatrix4fv(uniforms.viewProjection, false, this.#viewProjection);
      gl.uniform4fv(uniforms.light, this.#light);
      this.#viewChanged = false;
    }
    if (geometry !== this.#geometry) {
      gl.bindVertexArray(geometry.vertexArray);
      this.#geometry = geometry;
    }
    if (texture !== this.#texture) {
      gl.bindTexture(gl.TEXTURE_2D, texture.handle);
      if (texture.bottomUp !== this.#texture?.bottomUp) gl.uniform1i(uniforms.bottomUp, Number(texture.bottomUp));
      this.#texture = texture;
    }
    gl.uniformMatrix4fv(uniforms.model, false, transform);
    gl.uniform3f(uniforms.color, color[0], color[1], color[2]);
    gl.drawElements(gl.TRIANGLES, geometry.indexCount, geometry.indexType, 0);
  }

  dispose(): void {
    this.#white.dispose();
    this.#host.gl.deleteProgram(this.#program);
  }
}

function checkMatrix(name: string, matrix: ArrayLike<number>): void {
  if (matrix.length !== 16) throw new RangeError(`${name} has ${matrix.length} numbers. Give a 4 × 4 matrix of 16.`);
}
