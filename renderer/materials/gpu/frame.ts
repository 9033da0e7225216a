import type { Mesh } from './mesh.js';

export type Vec3 = readonly [number, number, number];

/** Sixteen numbers, column by column. */
export type Matrix = ArrayLike<number>;

export interface SceneObject {
  /** For messages. */
  name?: string;
  mesh: Mesh;
  /** From the mesh to the world; affine, so its last row is not read. */
  transform: Matrix;
  /** The instance id for each of the mesh's slots. A submesh whose slot has none is skipped. */
  materials: readonly (string | null | undefined)[];
}

/** `color` is linear and includes the intensity. A point light falls off with the square of the distance. */
export type Light =
  { type: 'directional'; direction: Vec3; color: Vec3 } | { type: 'point'; position: Vec3; color: Vec3 };

/** Clip depth runs from 0 to 1. A perspective camera gives its `position`, an orthographic one its `direction`. */
export type Camera = { viewProjection: Matrix } & ({ position: Vec3 } | { direction: Vec3 });

export interface Target {
  color: GPUTexture;
  /** Cleared, written and kept for later passes. By default the renderer uses one of its own. */
  depth?: GPUTexture;
  /** Receives the picture when `color` is multisampled. */
  resolve?: GPUTexture;
  /** The projection maps near to 1 and far to 0. */
  reversedDepth?: boolean;
}

export interface Frame {
  target: Target;
  camera: Camera;
  objects: readonly SceneObject[];
  lights?: readonly Light[];
  /** Linear light that reaches standard surfaces from all sides. Default: none. */
  ambient?: Vec3;
  /** Linear. Default: black. */
  background?: Vec3;
}

export interface FrameReport {
  draws: number;
  /** Submeshes skipped because the object binds nothing to their slot. */
  missingSlots: number;
}
