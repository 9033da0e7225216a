// What the page's objects were made from, which WebGPU does not tell.
import type { Canvas } from '../../../../page/graphics/surfaces.js';
import { listen } from '../meter/listen.js';
import type { Meter } from '../meter/meter.js';
import type { Program } from '../meter/work.js';
import type { Resource } from './additions.js';
import { copyDepthStencil, copyLayoutEntry, copyVertexLayout, pick } from './descriptors.js';

export interface View {
  texture: GPUTexture;
  format: GPUTextureFormat;
  level: number;
  layer: number;
}

export interface Stage {
  source: string;
  entryPoint: string | undefined;
  constants: Record<string, number>;
}

export interface Layout {
  /** The entries of each group, by rising binding. */
  groups: GPUBindGroupLayoutEntry[][];
  immediateSize: number | undefined;
}

export interface Pipeline extends Program {
  /** Absent for `auto`. */
  layout: Layout | undefined;
  stages: Partial<Record<'vertex' | 'fragment' | 'compute', Stage>>;
  buffers?: (GPUVertexBufferLayout | null)[];
  primitive?: GPUPrimitiveState | undefined;
  depthStencil?: GPUDepthStencilState | undefined;
}

export const pipelines = new WeakMap<object, Pipeline>();
/** A bind group's resources, by binding. */
export const groups = new WeakMap<object, Map<number, GPUBindingResource>>();
/** The canvas of a context's texture, and the one that a device last drew to. */
export const canvases = new WeakMap<object, Canvas>();
const views = new WeakMap<object, View>();
const sources = new WeakMap<object, string>();
const groupLayouts = new WeakMap<object, GPUBindGroupLayoutEntry[]>();
const layouts = new WeakMap<object, Layout>();
const configured = new WeakMap<object, GPUDevice>();

export function viewOf(view: GPUTexture | GPUTextureView): View | undefined {
  return view instanceof GPUTexture ? { texture: view, format: view.format, level: 0, layer: 0 } : views.get(view);
}

/** The buffer or texture behind a binding. */
export function resourceOf(bound: GPUBindingResource | undefined): Resource | undefined {
  if (bound === undefined || bound instanceof GPUBuffer || bound instanceof GPUTexture) return bound;
  return 'buffer' in bound ? bound.buffer : views.get(bound)?.texture;
}

type PipelineDescriptor = Partial<GPURenderPipelineDescriptor & GPUComputePipelineDescriptor>;

function describePipeline(descriptor: PipelineDescriptor): Pipeline {
  const { label, layout, vertex, fragment, compute, primitive, depthStencil } = descriptor;
  const stageOf = (stage?: GPUProgrammableStage) =>
    stage && {
      source: sources.get(stage.module) ?? '',
      entryPoint: stage.entryPoint,
      constants: { ...stage.constants },
    };
  const last = compute ?? fragment ?? vertex;
  const unnamed = `unnamed ${compute ? 'compute' : 'render'} pipeline${last?.entryPoint ? ` (${last.entryPoint})` : ''}`;
  return {
    name: label || last?.module.label || unnamed,
    layout: typeof layout === 'object' ? layouts.get(layout) : undefined,
    stages: { vertex: stageOf(vertex), fragment: stageOf(fragment), compute: stageOf(compute) },
    buffers: Array.from(vertex?.buffers ?? [], copyVertexLayout),
    primitive: primitive && pick(primitive, 'topology', 'stripIndexFormat', 'frontFace', 'cullMode', 'unclippedDepth'),
    depthStencil: depthStencil && copyDepthStencil(depthStencil),
  };
}

function observePipelines(meter: Meter, kind: string): void {
  listen(meter, 'GPUDevice.prototype', `create${kind}Pipeline`, (_, [descriptor]: [PipelineDescriptor], made: object) =>
    pipelines.set(made, describePipeline(descriptor)),
  );
  listen(
    meter,
    'GPUDevice.prototype',
    `create${kind}PipelineAsync`,
    (_, [descriptor]: [PipelineDescriptor], made: Promise<object>) => {
      try {
        const pipeline = describePipeline(descriptor);
        made.then((handle) => pipelines.set(handle, pipeline)).catch(() => {});
      } catch {
        // The descriptor is malformed, which this call tells the page by its promise.
      }
    },
  );
  listen(
    meter,
    `GPU${kind}Pipeline.prototype`,
    'getBindGroupLayout',
    (handle: object, [index]: [number], made: object) => {
      const entries = pipelines.get(handle)?.layout?.groups[index];
      if (entries) groupLayouts.set(made, entries);
    },
  );
}

function copyResource(resource: GPUBindingResource): GPUBindingResource {
  return 'buffer' in resource ? pick(resource, 'buffer', 'offset', 'size') : resource;
}

export function observeObjects(meter: Meter): void {
  listen(
    meter,
    'GPUDevice.prototype',
    'createShaderModule',
    (_, [{ code }]: [GPUShaderModuleDescriptor], made: object) => sources.set(made, String(code)),
  );
  listen(
    meter,
    'GPUDevice.prototype',
    'createBindGroupLayout',
    (_, [{ entries }]: [GPUBindGroupLayoutDescriptor], made: object) =>
      groupLayouts.set(
        made,
        Array.from(entries, copyLayoutEntry).sort((a, b) => a.binding - b.binding),
      ),
  );
  listen(
    meter,
    'GPUDevice.prototype',
    'createPipelineLayout',
    (_, [descriptor]: [GPUPipelineLayoutDescriptor], made: object) => {
      const entries = Array.from(descriptor.bindGroupLayouts, (each) => (each && groupLayouts.get(each)) ?? []);
      layouts.set(made, { groups: entries, immediateSize: descriptor.immediateSize });
    },
  );
  listen(meter, 'GPUDevice.prototype', 'createBindGroup', (_, [{ entries }]: [GPUBindGroupDescriptor], made: object) =>
    groups.set(made, new Map(Array.from(entries, ({ binding, resource }) => [binding, copyResource(resource)]))),
  );
  observePipelines(meter, 'Render');
  observePipelines(meter, 'Compute');
  listen(
    meter,
    'GPUTexture.prototype',
    'createView',
    (texture: GPUTexture, [view]: [GPUTextureViewDescriptor?], made: object) => {
      const format = view?.format ?? texture.format;
      views.set(made, { texture, format, level: view?.baseMipLevel ?? 0, layer: view?.baseArrayLayer ?? 0 });
    },
  );
  listen(
    meter,
    'GPUCanvasContext.prototype',
    'configure',
    (context: GPUCanvasContext, [{ device }]: [GPUCanvasConfiguration]) => {
      configured.set(context, device);
      canvases.set(device, context.canvas);
    },
  );
  listen(meter, 'GPUCanvasContext.prototype', 'getCurrentTexture', (context: GPUCanvasContext, _, texture: object) => {
    for (const key of [texture, configured.get(context)]) if (key) canvases.set(key, context.canvas);
  });
}
