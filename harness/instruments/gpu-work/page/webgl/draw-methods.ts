/** The vertices of a draw, from its arguments. The first of those is always its mode. */
type VertexCount = (args: unknown[]) => number;

const size = (value: unknown) => Math.max(0, Number(value) | 0);

/** Takes the positions of the arguments that hold the vertex count and the instance count. */
const single =
  (count: number, instances?: number): VertexCount =>
  (args) =>
    size(args[count]) * (instances === undefined ? 1 : size(args[instances]));

/** Each list is followed by the offset at which it starts, and the last argument is the number of draws. */
const multiple =
  (counts: number, instances?: number): VertexCount =>
  (args) => {
    const item = (list: number, index: number) => size((args[list] as number[])[size(args[list + 1]) + index]);
    const draws = Math.min(size(args.at(-1)), size((args[counts] as number[]).length));
    let vertices = 0;
    for (let index = 0; index < draws; index++) {
      vertices += item(counts, index) * (instances === undefined ? 1 : item(instances, index));
    }
    return vertices;
  };

/** Those of the contexts, and those of their extensions. */
export const DRAW_METHODS: Record<string, VertexCount> = {
  drawArrays: single(2),
  drawElements: single(1),
  drawRangeElements: single(3),
  drawArraysInstanced: single(2, 3),
  drawElementsInstanced: single(1, 4),
  drawArraysInstancedANGLE: single(2, 3),
  drawElementsInstancedANGLE: single(1, 4),
  drawArraysInstancedBaseInstanceWEBGL: single(2, 3),
  drawElementsInstancedBaseVertexBaseInstanceWEBGL: single(1, 4),
  multiDrawArraysWEBGL: multiple(3),
  multiDrawElementsWEBGL: multiple(1),
  multiDrawArraysInstancedWEBGL: multiple(3, 5),
  multiDrawElementsInstancedWEBGL: multiple(1, 6),
  multiDrawArraysInstancedBaseInstanceWEBGL: multiple(3, 5),
  multiDrawElementsInstancedBaseVertexBaseInstanceWEBGL: multiple(1, 6),
};
