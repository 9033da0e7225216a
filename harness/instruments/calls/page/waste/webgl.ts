import type { Entry } from '../resources/resource-log.js';
import { type GlFollower, textureAt } from '../resources/webgl.js';
import type { Resource } from '../spies/live-resources.js';
import type { Context } from '../spies/webgl/context.js';
import { DRAW_RULES } from '../spies/webgl/draws.js';
import { DEPTH_BUFFER_BIT, DRAW_FRAMEBUFFER } from '../spies/webgl/enums.js';
import { WEBGL_RULES } from '../spies/webgl/rules.js';
import { hashOf } from './hashes.js';
import type { WasteWatch } from './waste-watch.js';
import { bytesOfType, describeGlDraw, hashOfSettings, type Pointer } from './webgl-draws.js';
import { Program, Values } from './webgl-programs.js';

const ARRAY_BUFFER = 0x8892;
const PIXEL_PACK_BUFFER = 0x88eb;
const READ_FRAMEBUFFER = 0x8ca8;
const SCISSOR_TEST = 0x0c11;
const COLOR = 0x1800;
const COLOR_BUFFER_BIT = 0x4000;
const DEPTH_ATTACHMENT = 0x8d00;
const DEPTH_STENCIL_ATTACHMENT = 0x821a;

/** Makes what is kept for each key when it is first asked for. */
function keptFor<Value>(make: () => Value): (key: object) => Value {
  const values = new WeakMap<object, Value>();
  return (key) => (values.get(key) ?? values.set(key, make()).get(key)) as Value;
}

/** Follows what WebGL's draws read and write. */
export function followGlWork(watch: WasteWatch): Record<string, GlFollower> {
  const { log } = watch;
  const programs = new WeakMap<Resource, Program>();
  const uniformNames = new WeakMap<object, string>();
  const pointersOf = keptFor((): Pointer[] => []);
  const framebufferOf = keptFor(() => ({
    images: new Map<number, Resource | null | undefined>(),
    layout: new Values(),
  }));
  const stateOf = keptFor(() => ({
    read: null as Resource | null | undefined,
    clear: new Values(),
    other: new Values(),
  }));

  const programOf = (context: Context, handle?: object) => {
    const resource = handle ? context.resources.get(handle) : context.program;
    return resource ? programs.get(resource) : undefined;
  };
  const point = (context: Context, index: number, change: Pointer) => {
    const pointers = pointersOf(context.vertexArray);
    pointers[index] = { ...pointers[index], ...change };
  };
  /** Colour first. */
  const imagesOf = (framebuffer: Resource | null | undefined): [point: number, Entry][] =>
    [...(framebuffer ? framebufferOf(framebuffer).images : [])]
      .flatMap(([at, image]): [number, Entry][] => [log.entryOf(image) ?? []].flat().map((entry) => [at, entry]))
      .sort(([a], [b]) => Number(isDepth(a)) - Number(isDepth(b)));
  const isDepth = (at: number) => at >= DEPTH_ATTACHMENT || at === DEPTH_STENCIL_ATTACHMENT;
  const layoutOf = ({ drawFramebuffer }: Context) => (drawFramebuffer ? framebufferOf(drawFramebuffer).layout.hash : 0);

  const attach =
    (imageAt: number): GlFollower =>
    (context, args) => {
      const framebuffer = args[0] === READ_FRAMEBUFFER ? stateOf(context).read : context.drawFramebuffer;
      if (!framebuffer) return;
      framebufferOf(framebuffer).images.set(Number(args[1]), context.usable(args[imageAt]));
      framebufferOf(framebuffer).layout.set(String(args[1]), args.slice(2));
      watch.beginPass();
    };
  const setPointer: GlFollower = (context, args: number[]) => {
    const [index = 0, size = 0, type = 0] = args;
    const [stride = 0, offset = 0] = args.slice(-2);
    const source = { buffer: context.buffer(ARRAY_BUFFER), offset, stride: stride || size * bytesOfType(type) };
    point(context, index, { source: { ...source, hash: hashOf(args) } });
  };
  const setUniform: GlFollower = (context, [location, ...values], method) => {
    const [program, name] = [programOf(context), uniformNames.get(location ?? {})];
    if (!program || name === undefined) return;
    program.uniforms.set(name, values);
    if (method.startsWith('uniform1i')) program.setUnits(name, method.endsWith('v') ? Object(values[0]) : values);
  };
  const clear: GlFollower = (context, args: number[], method) => {
    watch.beginPass();
    const [what = 0] = args;
    const isWhole = !context.capabilities.get(SCISSOR_TEST)?.values[0];
    const colour = method === 'clear' ? (what & COLOR_BUFFER_BIT) !== 0 : what === COLOR;
    const depth = method === 'clear' ? (what & DEPTH_BUFFER_BIT) !== 0 : !colour;
    for (const [at, entry] of imagesOf(context.drawFramebuffer)) {
      const hash = hashOf([args, stateOf(context).clear.hash, layoutOf(context), hashOfSettings(context)]);
      if (isDepth(at) ? depth : colour) watch.render(entry, hash, isWhole);
    }
  };
  const draw: GlFollower = (context, args, method) => {
    const [program, handle] = [programOf(context), context.program?.handle.deref()];
    const gl = context.handle.deref();
    if (!program || !handle || !gl) return;
    const other = stateOf(context).other.hash ^ layoutOf(context);
    const state = { gl, program, handle, pointers: pointersOf(context.vertexArray), other };
    const targets = imagesOf(context.drawFramebuffer).map(([, entry]) => entry);
    watch.draw(describeGlDraw(watch, context, state, method, args), targets);
    for (const range of context.transformFeedback.ranges) watch.overwrite(log.entryOf(range?.buffer));
  };
  const all = (pattern: RegExp, follower: GlFollower, names = Object.keys(WEBGL_RULES)) =>
    Object.fromEntries(names.filter((name) => pattern.test(name)).map((name) => [name, follower]));

  return {
    ...all(/draw/i, draw, Object.keys(DRAW_RULES)),
    ...all(/^clear(Buffer|$)/, clear),
    ...all(/^clear(Color|Depth|Stencil)/, (context, args, method) => stateOf(context).clear.set(method, args)),
    ...all(/^uniform(\d|Matrix)/, setUniform),
    ...all(/^vertexAttribI?Pointer/, setPointer),
    ...all(/^vertexAttribDivisor/, (context, [index = 0, divisor]) => point(context, index, { divisor })),
    ...all(/^(en|dis)ableVertexAttribArray/, (context, [index = 0], method) =>
      point(context, index, { isEnabled: method.startsWith('enable') }),
    ),
    ...all(/^(vertexAttribI?\d|bindSampler)/, (context, args, method) =>
      stateOf(context).other.set(`${method[0]}${args[0]}`, args),
    ),
    ...all(/^copyTexSubImage/, (context, [target = 0]) => watch.overwrite(log.entryOf(textureAt(context, target)))),
    framebufferTexture2D: attach(3),
    framebufferRenderbuffer: attach(3),
    framebufferTextureLayer: attach(2),
    bindFramebuffer(context, [target, handle]) {
      if (target !== DRAW_FRAMEBUFFER) stateOf(context).read = context.usable(handle);
      watch.beginPass();
    },
    blitFramebuffer(context, args) {
      const sources = imagesOf(stateOf(context).read).map(([, entry]) => entry);
      const hash = watch.contentsOf(sources, sources.length > 0 ? hashOf(args) : hashOf({}));
      for (const [, entry] of imagesOf(context.drawFramebuffer)) watch.render(entry, hash, true);
    },
    copyBufferSubData(context, [from = 0, to = 0]) {
      watch.readWhole(log.entryOf(context.buffer(from)));
      watch.overwrite(log.entryOf(context.buffer(to)));
    },
    readPixels: (context) => watch.overwrite(log.entryOf(context.buffer(PIXEL_PACK_BUFFER))),
    linkProgram(context, [handle]) {
      const resource = context.usable(handle);
      if (resource) programs.set(resource, new Program());
    },
    getUniformLocation(_context, [, name], _method, location: object | null) {
      if (location) uniformNames.set(location, String(name));
    },
    uniformBlockBinding(context, [handle, block = 0, binding = 0]) {
      const program = programOf(context, handle);
      if (program) program.blockBindings[block] = binding;
    },
  };
}
