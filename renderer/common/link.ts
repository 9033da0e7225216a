/** Compiles and links, or throws with the driver's log. On a lost context it returns a program that draws nothing. */
export function linkProgram(gl: WebGL2RenderingContext, name: string, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const stages = [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ] as const;
  const shaders = stages.flatMap(([type, source]) => {
    const shader = gl.createShader(type);
    if (!shader || gl.isContextLost()) return [];
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return [shader];
  });
  gl.linkProgram(program);

  const failed = !gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost();
  const logs = failed ? [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)] : [];
  for (const shader of shaders) gl.deleteShader(shader);
  if (failed) {
    gl.deleteProgram(program);
    throw new Error(`The ${name} shader does not compile. Fix its source:\n${logs.join('').trim()}`);
  }
  return program;
}
