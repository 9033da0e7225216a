import { type Size, tilesOf } from '../../model/tiles.js';
import { ADDING_CODE, COUNTERS_BINDING } from '../../wgsl/metered-module.js';
import type { Slot } from './counters.js';

const SIDE = 8;

/** Sample 0 stands for its pixel. Without a heat map, `tiles` has no room for any. */
const code = (texture: string) => `${ADDING_CODE}
@group(0) @binding(0) var fragments: ${texture}<f32>;
@group(0) @binding(1) var ops: ${texture}<f32>;
@group(0) @binding(2) var<storage, read_write> tiles: array<vec2f>;
@compute @workgroup_size(${SIDE}, ${SIDE})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(fragments);
  let side = atomicLoad(&fg_counters[4]);
  let end = min(size, (id.xy + 1) * side);
  var count = 0u;
  var low = 0u;
  var high = 0u;
  for (var y = id.y * side; y < end.y; y++) {
    for (var x = id.x * side; x < end.x; x++) {
      count += u32(textureLoad(fragments, vec2(x, y), 0).r);
      let pixel = textureLoad(ops, vec2(x, y), 0).r;
      let upper = floor(pixel / 0x1p32);
      let lower = u32(pixel - upper * 0x1p32);
      low += lower;
      high += u32(upper) + u32(low < lower);
    }
  }
  if (count | low | high) == 0 { return; }
  fg_add(0, count);
  fg_add(1, low);
  if high > 0 { atomicAdd(&fg_counters[3], high); }
  let tile = id.y * ((size.x + side - 1) / side) + id.x;
  if tile < arrayLength(&tiles) { tiles[tile] = vec2(f32(count), f32(low) + f32(high) * 0x1p32); }
}`;

/** Adds up a pass's two counting targets on the GPU. */
export class TargetSums {
  readonly #pipelines = new Map<string, GPUComputePipeline>();

  constructor(readonly device: GPUDevice) {}

  /**
   * `totals` gets the fragments and the operations; its third count tells the shader the side of a tile. `tiles` gets a
   * pair of floats for each tile that it has room for.
   */
  encode(encoder: GPUCommandEncoder, targets: GPUTexture[], size: Size, totals: Slot, tiles: Slot): void {
    const { columns, rows, side } = tilesOf(size);
    const pipeline = this.#pipeline(targets[0]?.sampleCount === 1 ? 'texture_2d' : 'texture_multisampled_2d');
    const entries = [
      ...targets.map((target, binding) => ({ binding, resource: target.createView() })),
      { binding: 2, resource: tiles.binding },
      { binding: COUNTERS_BINDING, resource: totals.binding },
    ];
    this.device.queue.writeBuffer(totals.binding.buffer, totals.binding.offset + 16, Uint32Array.of(side));
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(Math.ceil(columns / SIDE), Math.ceil(rows / SIDE));
    pass.end();
  }

  #pipeline(texture: string): GPUComputePipeline {
    const { device } = this;
    const pipeline =
      this.#pipelines.get(texture) ??
      device.createComputePipeline({
        layout: 'auto',
        compute: { module: device.createShaderModule({ code: code(texture) }) },
      });
    this.#pipelines.set(texture, pipeline);
    return pipeline;
  }
}
