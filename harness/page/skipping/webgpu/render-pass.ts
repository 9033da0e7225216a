import { type Contents, FOR_EVER, readOut } from '../images/contents.js';
import type { ImageFlow, Run } from '../images/image-flow.js';
import { asArray } from './lists.js';
import { type Aspect, imageOf, type Textures } from './textures.js';
import { Usage } from './usage.js';

/** What one render pass does to images. It is read from the descriptor at once, since pages reuse those. */
export class RenderPass {
  readonly usage = new Usage();
  readonly #written: Contents[] = [];
  readonly #tested: Contents[] = [];
  readonly #cleared: Contents[] = [];
  readonly #discarded: Contents[] = [];
  readonly #resolves: [from: Contents, to: Contents][] = [];
  readonly #hasQueries: boolean;

  constructor(descriptor: GPURenderPassDescriptor, textures: Textures) {
    const { colorAttachments, depthStencilAttachment: tests, occlusionQuerySet, timestampWrites } = descriptor;
    this.#hasQueries = Boolean(occlusionQuerySet ?? timestampWrites);
    const image = (resource: unknown, aspect: Aspect, slice?: number) => {
      const view = textures.view(resource);
      return view && imageOf(view, aspect, slice);
    };
    for (const colour of asArray(colorAttachments)) {
      const target = colour && image(colour.view, 'colour', colour.depthSlice);
      if (!target) continue;
      this.#addWritten(target, colour.loadOp, colour.storeOp);
      const resolved = image(colour.resolveTarget, 'colour');
      if (resolved) this.#resolves.push([target, resolved]);
    }
    for (const aspect of ['depth', 'stencil'] as const) {
      const loadOp = tests?.[`${aspect}LoadOp`];
      const target = (loadOp || tests?.[`${aspect}ReadOnly`]) && image(tests.view, aspect);
      if (!target) continue;
      this.#tested.push(target);
      if (loadOp) this.#addWritten(target, loadOp, tests[`${aspect}StoreOp`]);
    }
  }

  #addWritten(image: Contents, loadOp: GPULoadOp, storeOp: GPUStoreOp | undefined): void {
    this.#written.push(image);
    if (loadOp === 'clear') this.#cleared.push(image);
    if (storeOp === 'discard') this.#discarded.push(image);
  }

  canBeSkipped(flow: ImageFlow): boolean {
    return !this.#hasQueries && flow.canSkip([...this.#written, ...this.#resolves.map(([, to]) => to)]);
  }

  /** Called when the pass is submitted. */
  apply(flow: ImageFlow, run: Run): void {
    const { reader, isShapedByTextures } = this.usage;
    const { pixels } = flow;
    for (const image of this.#cleared) image.reset();
    const inputs = [...this.usage.inputs(), ...this.#tested];
    if (reader) {
      if (run === 'skipped') pixels.miss(pixels.frame, reader === 'page' ? FOR_EVER : pixels.frame);
      readOut(inputs, pixels, reader === 'page');
      if (reader === 'page') for (const image of this.#written) image.keep(FOR_EVER);
    }
    // An output pass that never clears its depth must not keep the whole scene that it samples.
    const isTested = (image: Contents) => this.#tested.includes(image);
    flow.write(this.#written.filter(isTested), isShapedByTextures ? inputs : this.#tested, run);
    flow.write(
      this.#written.filter((image) => !isTested(image)),
      inputs,
      run,
    );
    for (const [from, to] of this.#resolves) {
      to.reset();
      flow.write([to], [from], run);
    }
    for (const image of this.#discarded) {
      if (run === 'skipped') image.holdsDraws = false;
      else image.reset();
    }
  }
}
