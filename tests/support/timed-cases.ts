import { afterAll } from 'vitest';
import { BrowserPool } from '../../harness/browser/pool.js';
import { makePlan } from '../../harness/pipeline/plan.js';
import { findTargets, loadProject } from '../../harness/targets/project.js';
import { createProject } from './project.js';

/** Every project gets this as painter.js: `painter(canvas)` gives a function that draws one point. */
const PAINTER = `
export function painter(canvas) {
  const gl = canvas.getContext('webgl2', { antialias: false });
  const program = gl.createProgram();
  const sources = ['void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 8.; }', 'void main() { gl_FragColor = vec4(1); }'];
  for (const [index, type] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, sources[index]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return () => gl.drawArrays(gl.POINTS, 0, 1);
}`;

/** A browser to time in, and `plan(files)`, which gives the planned cases of a new project with those files. */
export async function timedCases() {
  const pool = await BrowserPool.open({});
  const plans = [];
  afterAll(async () => {
    for (const plan of plans) plan.close();
    await pool.close();
  });
  return {
    browser: await pool.timing(),
    async plan(files) {
      const project = await loadProject({ cwd: createProject({ 'painter.js': PAINTER, ...files }).root });
      const plan = await makePlan(await findTargets(project, project.root), project, project.config, pool);
      plans.push(plan);
      if (plan.broken.length > 0) throw new Error(plan.broken[0].error);
      return plan.cases;
    },
  };
}
