import { unobserved } from '../../../../page/hooks/observation.js';
import type { PageTools } from '../../../../page/instrument.js';
import type { Meter } from '../meter/meter.js';
import { canBlendFloats, installAdditions } from './additions.js';
import { observeCopies } from './copies.js';
import { noteClears, observeDepth } from './counting-depth.js';
import { withList, withListIn } from './intercept.js';
import { observeObjects } from './objects.js';
import { observeEncoders, recordings } from './recording.js';
import { Shaders } from './shaders.js';
import { meterSubmit } from './submission.js';
import { TargetSums } from './target-sums.js';
import { Variants } from './variants.js';
import type { DeviceTools } from './workspace.js';

export function meterWebGpu(meter: Meter, { pending }: Pick<PageTools, 'pending'>): void {
  // WebGPU exists in secure contexts only.
  if (typeof GPUAdapter === 'undefined') return;
  installAdditions(meter);
  observeObjects(meter);
  observeDepth(meter);
  observeEncoders(meter);
  observeCopies(meter);
  for (const name of ['createBindGroup', 'createBindGroupLayout']) withListIn('GPUDevice', name, 'entries');
  withListIn('GPUCommandEncoder', 'beginRenderPass', 'colorAttachments');

  const shaders = new Shaders(meter);
  const devices = new WeakMap<GPUDevice, DeviceTools>();
  const meterBuffers = (queue: GPUQueue, buffers: object[]) => {
    const recorded = buffers.flatMap((buffer) => recordings.get(buffer) ?? []);
    for (const buffer of buffers) recordings.delete(buffer);
    const commands = recorded.flatMap((each) => each.commands);
    const device = recorded[0]?.device;
    const isMetered = commands.some((each) => each.kind !== 'copy' && each.calls.some(({ metered }) => metered));
    if (!isMetered || device?.queue !== queue) {
      for (const command of commands) if (command.kind === 'render') noteClears(command);
      return;
    }
    if (!canBlendFloats(device)) return meter.fail('this adapter lacks the WebGPU feature float32-blendable');
    const tools = devices.get(device) ?? {
      device,
      meter,
      shaders,
      variants: new Variants(device, shaders),
      sums: new TargetSums(device),
    };
    devices.set(device, tools);
    void pending.track(meterSubmit(tools, commands).catch((error) => meter.fail(error)));
  };
  withList('GPUQueue', 'submit', (queue: GPUQueue, buffers) => unobserved(() => meterBuffers(queue, buffers)));
}
