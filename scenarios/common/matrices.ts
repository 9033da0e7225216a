export type Vector = [number, number, number];

/** A square perspective view down -z, from `distance` along +z. `focal` is 1 / tan(half the field of view). */
export function perspective(focal: number, distance: number): Float32Array {
  const near = 0.5;
  const far = 20;
  const scale = (far + near) / (near - far);
  const offset = (2 * far * near) / (near - far);
  return new Float32Array([focal, 0, 0, 0, 0, focal, 0, 0, 0, 0, scale, -1, 0, 0, offset - scale * distance, distance]);
}

/** Writes the transform that scales, turns about y by `yaw`, then about x by `pitch`, and moves to `position`. */
export function place(out: Float32Array, position: Vector, yaw: number, pitch: number, scale: number): Float32Array {
  const cosYaw = Math.cos(yaw) * scale;
  const sinYaw = Math.sin(yaw) * scale;
  const cos = Math.cos(pitch);
  const sin = Math.sin(pitch);
  out[0] = cosYaw;
  out[1] = sin * sinYaw;
  out[2] = -cos * sinYaw;
  out[5] = cos * scale;
  out[6] = sin * scale;
  out[8] = sinYaw;
  out[9] = -sin * cosYaw;
  out[10] = cos * cosYaw;
  out.set(position, 12);
  out[15] = 1;
  return out;
}
