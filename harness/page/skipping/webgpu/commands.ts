import type { PixelDemand } from '../../graphics/pixel-demand.js';
import { observation } from '../../hooks/observation.js';
import { after, patch } from '../../hooks/patch.js';
import { readOut } from '../images/contents.js';
import type { ImageFlow } from '../images/image-flow.js';
import { copied } from './copies.js';
import { asArray, withArray } from './lists.js';
import type { Rehearsal } from './rehearsal.js';
import { RenderPass } from './render-pass.js';
import type { Textures } from './textures.js';
import { Usage, watchUsage } from './usage.js';

export interface Device {
  flow: ImageFlow;
  rehearsal: Rehearsal;
}

/** One command encoder of the page's, and then its command buffer. */
interface Commands extends Device {
  /** What they do to images, which happens when they are submitted. */
  effects: (() => void)[];
  /** Takes the passes that are skipped. */
  spare?: GPUCommandEncoder;
  skipped?: GPUCommandBuffer;
  /** The pass that has not ended, if there is one. */
  openPass?: object;
}

const ENCODER = 'GPUCommandEncoder.prototype';
/** All that is invalid while a pass is open. */
const COMMANDS = /^(begin|copy|clear|resolve|write|push|pop|insert)/;

/**
 * A skipped pass is encoded in full, but on a spare encoder whose commands never run. Compute passes and copies always
 * run, and what they take from an image counts as read, so no buffer is ever stale.
 */
export function followCommands(textures: Textures, pixels: PixelDemand, deviceOf: (device: GPUDevice) => Device): void {
  const recorded = new WeakMap<object, Commands>();
  const usages = watchUsage(textures);
  const hook = <Args extends unknown[], Result>(
    name: string,
    body: (commands: Commands, call: (encoder: object, ...args: Args) => Result, self: object, args: Args) => Result,
  ) =>
    patch<object, Args, Result>(
      ENCODER,
      name,
      (inner) =>
        function (...args) {
          const commands = recorded.get(this);
          if (!commands) return inner.apply(this, args);
          return body(commands, (encoder, ...given) => inner.apply(encoder, given), this, args);
        },
    );
  const open = <Pass extends object>(commands: Commands, pass: Pass, usage: Usage) => {
    usages.set(pass, usage);
    recorded.set(pass, commands);
    commands.openPass = pass;
    return pass;
  };

  after('GPUDevice.prototype', 'createCommandEncoder', (device: GPUDevice, encoder: object) =>
    recorded.set(encoder, { ...deviceOf(device), effects: [] }),
  );
  hook<[GPURenderPassDescriptor], object>('beginRenderPass', (commands, begin, encoder, [given]) => {
    const descriptor = withArray(given, 'colorAttachments');
    if (!Array.isArray(descriptor?.colorAttachments)) return begin(encoder, descriptor);
    const { flow, rehearsal } = commands;
    const pass = new RenderPass(descriptor, textures);
    const run = observation.paused ? 'harness' : pass.canBeSkipped(flow) ? 'skipped' : 'page';
    if (run === 'skipped') commands.spare ??= rehearsal.createEncoder();
    const passEncoder = begin((run === 'skipped' && commands.spare) || encoder, descriptor);
    commands.effects.push(() => pass.apply(flow, run));
    return open(commands, passEncoder, pass.usage);
  });
  hook<unknown[], object>('beginComputePass', (commands, begin, encoder, args) => {
    const usage = new Usage();
    const isByPage = !observation.paused;
    commands.effects.push(() => readOut(usage.inputs(), pixels, isByPage));
    return open(commands, begin(encoder, ...args), usage);
  });
  for (const path of ['GPURenderPassEncoder.prototype', 'GPUComputePassEncoder.prototype']) {
    after(path, 'end', (pass: object) => {
      const commands = recorded.get(pass);
      if (commands?.openPass === pass) commands.openPass = undefined;
    });
  }
  type Copy = [GPUTexelCopyTextureInfo, GPUTexelCopyTextureInfo, GPUExtent3D];
  hook<Copy, void>('copyTextureToTexture', ({ effects, flow }, copy, encoder, args) => {
    copy(encoder, ...args);
    const [from, to] = [copied(textures, args[0], args[2]), copied(textures, args[1], args[2])];
    const run = observation.paused ? 'harness' : 'page';
    effects.push(() => {
      if (to.isWhole) for (const image of to.images) image.reset();
      flow.write(to.images, from.images, run);
    });
  });
  hook<Copy, void>('copyTextureToBuffer', ({ effects }, copy, encoder, args) => {
    copy(encoder, ...args);
    const { images } = copied(textures, args[0], args[2]);
    const isByPage = !observation.paused;
    effects.push(() => readOut(images, pixels, isByPage));
  });
  // With its passes on two encoders, the browser would not see this mistake.
  for (const name of Object.keys(GPUCommandEncoder.prototype).filter((each) => COMMANDS.test(each))) {
    hook<unknown[], unknown>(name, (commands, call, encoder, args) => {
      const wasOpen = commands.openPass !== undefined;
      const result = call(encoder, ...args);
      if (wasOpen && commands.spare) pixels.miss(Math.min(pixels.frame, commands.flow.firstSkipped));
      return result;
    });
  }

  hook<unknown[], object>('finish', (commands, finish, encoder, args) => {
    const buffer = finish(encoder, ...args);
    commands.skipped = commands.spare && commands.rehearsal.finish(commands.spare);
    recorded.set(buffer, commands);
    return buffer;
  });
  patch<GPUQueue, [Iterable<GPUCommandBuffer>], void>(
    'GPUQueue.prototype',
    'submit',
    (submit) =>
      function (given) {
        const buffers = asArray(given);
        submit.call(this, buffers);
        const all = buffers.flatMap((buffer) => recorded.get(buffer) ?? []);
        for (const { effects } of all) for (const effect of effects.splice(0)) effect();
        const skipped = all.flatMap((commands) => commands.skipped ?? []);
        if (skipped.length > 0) all[0]?.rehearsal.submit(skipped);
      },
  );
}
