// What a command buffer holds, as far as metering needs it.
import { mipSize } from '../../../../page/graphics/byte-sizes.js';
import type { Pass } from '../meter/work.js';
import type { Resource } from './additions.js';
import type { Call } from './calls.js';
import { copyColor, pick } from './descriptors.js';
import { canvases, type View, viewOf } from './objects.js';

export interface RenderCommand {
  kind: 'render';
  pass: Required<Pass>;
  calls: Call[];
  colors: (GPURenderPassColorAttachment | null)[];
  depthStencil: GPURenderPassDepthStencilAttachment | undefined;
}

export interface ComputeCommand {
  kind: 'compute';
  pass: Pass;
  calls: Call[];
}

export interface CopyCommand {
  kind: 'copy';
  method: string;
  args: unknown[];
  from: Resource | undefined;
  to: Resource;
}

export type Command = RenderCommand | ComputeCommand | CopyCommand;

export function sizeOf({ texture, level }: View): { width: number; height: number } {
  return { width: mipSize(texture.width, level), height: mipSize(texture.height, level) };
}

function copyColorAttachment(color: GPURenderPassColorAttachment | null | undefined) {
  if (!color) return null;
  const clearValue = color.clearValue && copyColor(color.clearValue);
  return { ...pick(color, 'view', 'depthSlice', 'resolveTarget', 'loadOp', 'storeOp'), clearValue };
}

/** Undefined for a pass with no attachment, which is not valid. */
export function renderCommand(descriptor: GPURenderPassDescriptor): RenderCommand | undefined {
  const colors = Array.from(descriptor.colorAttachments, copyColorAttachment);
  const depth = descriptor.depthStencilAttachment;
  const depthStencil = depth && {
    ...pick(depth, 'view', 'depthClearValue', 'depthLoadOp', 'depthStoreOp', 'depthReadOnly'),
    ...pick(depth, 'stencilClearValue', 'stencilLoadOp', 'stencilStoreOp', 'stencilReadOnly'),
  };
  const color = colors.find(Boolean);
  const first = color?.resolveTarget ?? color?.view ?? depthStencil?.view;
  const shown = first && viewOf(first);
  if (!shown) return undefined;
  const size = sizeOf(shown);
  const kind = canvases.has(shown.texture) ? 'canvas' : shown.texture.label || (color ? 'target' : 'depth target');
  const name = `${descriptor.label || kind} ${size.width}×${size.height}`;
  return { kind: 'render', pass: { name, ...size }, calls: [], colors, depthStencil };
}
