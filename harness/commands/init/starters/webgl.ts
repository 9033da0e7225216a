// A first scenario: give `canvas` to your own renderer in `setup`. See node_modules/framegate/docs/scenarios.md.
import { defineScenario } from 'framegate';

export default defineScenario({
  name: 'first',
  params: { n: [10, 100] },
  setup({ canvas, params, random }) {
    const gl = canvas.getContext('webgl2') as WebGL2RenderingContext;
    const program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, 'attribute vec2 at; void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 12.; }'],
      [gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(gl_PointCoord, 1, 1); }'],
    ] as const) {
      const shader = gl.createShader(type) as WebGLShader;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    const radii = Array.from({ length: params.n }, random);
    return {
      frame(index) {
        gl.clear(gl.COLOR_BUFFER_BIT);
        radii.forEach((radius, dot) => {
          const angle = dot + index / 60;
          gl.vertexAttrib2f(0, radius * Math.cos(angle), radius * Math.sin(angle));
          gl.drawArrays(gl.POINTS, 0, 1);
        });
      },
      dispose: () => gl.deleteProgram(program),
    };
  },
  expect: [
    { metric: 'frame.draws', atMost: ({ n }) => n },
    { metric: 'frame.shaderCompiles', equals: 0 },
  ],
});
