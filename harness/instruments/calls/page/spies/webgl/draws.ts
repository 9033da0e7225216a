import { countDraws } from '../amounts.js';
import { SLOT } from '../counters.js';
import { sequenceAt } from '../sequence.js';
import { each, type Rule, type Rules } from '../spy.js';
import type { Context } from './context.js';
import { DEPTH, DEPTH_BUFFER_BIT, sizei } from './enums.js';

/** Takes the positions of the arguments that hold the vertex count and the instance count. */
function draw(count: number, instances?: number): Rule<Context> {
  return {
    counts: 'drawCalls',
    effect(gl, ...args: number[]) {
      const copies = instances === undefined ? 1 : sizei(args[instances] as number);
      countDraws(gl.counters, 1, sizei(args[count] as number) * copies);
    },
  };
}

/** Takes argument positions too. Each list is followed by the offset at which it starts. */
function multiDraw(drawCount: number, counts: number, instances?: number): Rule<Context> {
  return {
    counts: 'drawCalls',
    prepare: sequenceAt(counts, instances),
    effect(gl, ...args: unknown[]) {
      const countList = args[counts] as number[];
      const countsFrom = (args[counts + 1] as number) >>> 0;
      const instanceList = instances === undefined ? undefined : (args[instances] as number[]);
      const instancesFrom = instances === undefined ? 0 : (args[instances + 1] as number) >>> 0;
      const draws = sizei(args[drawCount] as number);
      // GL refuses the whole call when it would read past a list.
      if (countsFrom + draws > countList.length) return;
      let vertices = 0;
      for (let index = 0; index < draws; index++) {
        const copies = instanceList ? sizei(instanceList[instancesFrom + index] as number) : 1;
        vertices += sizei(countList[countsFrom + index] as number) * copies;
      }
      countDraws(gl.counters, draws, vertices);
    },
  };
}

function countDepthClear(gl: Context, clearsDepth: boolean): void {
  if (clearsDepth) gl.counters.add(SLOT.depthClears, 1);
}

export const DRAW_RULES: Rules<Context> = {
  drawArrays: draw(2),
  drawElements: draw(1),
  drawRangeElements: draw(3),
  ...each('drawArraysInstanced drawArraysInstancedANGLE drawArraysInstancedBaseInstanceWEBGL', draw(2, 3)),
  ...each(
    'drawElementsInstanced drawElementsInstancedANGLE drawElementsInstancedBaseVertexBaseInstanceWEBGL',
    draw(1, 4),
  ),
  multiDrawArraysWEBGL: multiDraw(5, 3),
  multiDrawElementsWEBGL: multiDraw(6, 1),
  multiDrawArraysInstancedWEBGL: multiDraw(7, 3, 5),
  multiDrawElementsInstancedWEBGL: multiDraw(8, 1, 6),
  multiDrawArraysInstancedBaseInstanceWEBGL: multiDraw(9, 3, 5),
  multiDrawElementsInstancedBaseVertexBaseInstanceWEBGL: multiDraw(12, 1, 6),

  clear: { counts: 'clears', effect: (gl, mask: number) => countDepthClear(gl, (mask & DEPTH_BUFFER_BIT) !== 0) },
  clearBufferfv: { counts: 'clears', effect: (gl, buffer: number) => countDepthClear(gl, buffer >>> 0 === DEPTH) },
  clearBufferfi: { counts: 'clears', effect: (gl) => countDepthClear(gl, true) },
  ...each('clearBufferiv clearBufferuiv', { counts: 'clears' }),
};
