/** x, y, z, size, then red, green, blue, alpha. */
export const FLOATS_PER_PARTICLE = 8;
export const BYTES_PER_PARTICLE = FLOATS_PER_PARTICLE * Float32Array.BYTES_PER_ELEMENT;
export const CORNERS_PER_PARTICLE = 6;

/** The quad that every particle shares: two triangles from -1 to 1. */
export function createCornerBuffer(gl: WebGL2RenderingContext): WebGLBuffer {
  const corners = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, corners);
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 1, -1, -1, 1, -1, 1, 1, -1, 1, 1]), gl.STATIC_DRAW);
  return corners;
}

/** Points the bound vertex array at a corner (location 0), position and size (1), and colour (2). */
export function setAttributes(gl: WebGL2RenderingContext, corners: WebGLBuffer, instances: WebGLBuffer): void {
  gl.bindBuffer(gl.ARRAY_BUFFER, corners);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.bindBuffer(gl.ARRAY_BUFFER, instances);
  for (const location of [1, 2]) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, 4, gl.FLOAT, false, BYTES_PER_PARTICLE, (location - 1) * 16);
    gl.vertexAttribDivisor(location, 1);
  }
}
