// What changes a depth or stencil buffer without a draw is repeated on the meter's copy of it.
import type { Context, Contexts } from './context.js';
import type { BlitArguments } from './copies.js';
import { Overrides } from './overrides.js';
import { copyFormat, type Scratch } from './scratch.js';
import type { Target, Targets } from './targets.js';

const testBits = ({ gl }: Context, mask: number) => mask & (gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);

/** `scratchOf` gives nothing in a frame that has no need of copies. */
export function followDepth(
  contexts: Contexts,
  targets: Targets,
  scratchOf: (context: Context) => Scratch | undefined,
) {
  const onCopy = (context: Context, change: (target: Target, scratch: Scratch) => void) => {
    const scratch = scratchOf(context);
    const target = scratch && targets.current(context);
    if (!scratch || !target?.tests) return;
    const copy = scratch.framebufferFor(target);
    Overrides.during(context, (state) => {
      state.framebuffer(copy);
      change(target, scratch);
    });
  };

  contexts.on('clear', (context, [mask]: [number]) => {
    if (testBits(context, mask)) onCopy(context, () => context.gl.clear(testBits(context, mask)));
  });
  for (const name of ['clearBufferfv', 'clearBufferiv', 'clearBufferfi'] as const) {
    contexts.on(name, (context, args: unknown[]) => {
      const { gl } = context;
      if (args[0] !== gl.COLOR) onCopy(context, () => Reflect.apply(gl[name], gl, args));
    });
  }
  contexts.on('blitFramebuffer', (context, args: BlitArguments) => {
    const { gl } = context;
    const mask = testBits(context, args[8]);
    if (!mask) return;
    const source = targets.describe(gl, gl.getParameter(gl.READ_FRAMEBUFFER_BINDING));
    const original = source && scratchOf(context)?.findCopy(source);
    onCopy(context, (target, scratch) => {
      if (!original || copyFormat(context, source) !== copyFormat(context, target)) return scratch.forgetCopy(target);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, original);
      Reflect.apply(gl.blitFramebuffer, gl, args.with(8, mask));
    });
  });
}
