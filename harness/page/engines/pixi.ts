import { intercept } from './adapter.js';
import { interceptClass, whenAssigned } from './class-hooks.js';
import { Pixi7Hooks, type Renderer7 } from './pixi-7.js';
import { type BatchPart, type Container, PixiContainers } from './pixi-containers.js';
import { nameIn, namingAdapter } from './scene-graph.js';
import type { SceneObject, SceneObjects } from './scene-objects.js';

interface Renderer extends Renderer7 {
  renderPipes?: Record<string, object>;
  buffer?: object;
}
interface BatchElement {
  indexSize?: number;
  _batch?: object | null;
  /** Its name in the first releases of version 8. */
  batch?: object | null;
}
interface Instruction {
  root?: Container;
  maskedContainer?: Container;
  container?: Container;
  filterEffect?: object;
  renderables?: Container[];
}

/** PixiJS 8 turns the scene into a list of instructions, and has a pipe execute each. */
class PixiHooks {
  isMissed = false;
  private sawContainer = false;
  private sawRenderer = false;
  private readonly containers: PixiContainers;
  private readonly version7: Pixi7Hooks;
  private readonly hooked = new WeakSet<object>();
  /** The owners of batches, and of the Graphics that stand in for bitmap text. */
  private readonly owners = new WeakMap<object, SceneObject | undefined>();
  /** The elements of each list being built: text may render a list of its own meanwhile. */
  private readonly builds: [BatchElement, Container][][] = [];
  private adding: Container | undefined;

  // `__PIXI_RENDERER_INIT__` shows no container, is missing from early releases, and adds to the page's script work.
  constructor(private readonly objects: SceneObjects) {
    this.containers = new PixiContainers(objects);
    this.version7 = new Pixi7Hooks(objects, this.containers);
    whenAssigned<Container>('relativeRenderGroupDepth', (container) => {
      this.sawContainer = true;
      this.containers.hookClassOf(container);
    });
    whenAssigned<Renderer>('_systemsHash', (made) => {
      if (!('render' in made)) return;
      // The pipes are added later, in `init`.
      interceptClass(made, 'render', (proceed, _, renderer) => {
        if (!this.hooked.has(renderer)) this.hookRenderer(renderer);
        const { adding } = this;
        this.adding = undefined;
        const result = objects.within(undefined, proceed);
        this.adding = adding;
        return result;
      });
    });
  }

  get lacksRenderer(): boolean {
    return (this.sawContainer || this.version7.sawContainer) && !this.sawRenderer;
  }

  private hookRenderer(renderer: Renderer): void {
    this.hooked.add(renderer);
    this.sawRenderer = true;
    this.objects.engine = 'PixiJS';
    if (!renderer.renderPipes) {
      this.isMissed ||= !this.version7.hookRenderer(renderer);
      return;
    }
    this.isMissed ||= !this.sawContainer || !this.hookBatches(renderer.renderPipes.batch);
    for (const [id, pipe] of Object.entries(renderer.renderPipes)) this.hookPipe(id, pipe);
    this.hookFilters(renderer.filter);
    this.hookResources(renderer);
  }

  private hookPipe(id: string, pipe: object): void {
    intercept(pipe, 'execute', (proceed, [instruction]) =>
      this.objects.within(this.ownerOf(Object(instruction)), proceed),
    );
    for (const method of ['addRenderable', 'updateRenderable', 'validateRenderable']) {
      intercept(pipe, method, (proceed, [renderable]) => {
        const container: Container = Object(renderable);
        if (this.adding) {
          if (container !== this.adding) this.owners.set(container, this.containers.describe(this.adding));
          return proceed();
        }
        this.adding = container;
        try {
          // Text is uploaded here. Sprites make no calls, and there can be very many of them.
          return id === 'sprite' ? proceed() : this.objects.within(this.containers.describe(container), proceed);
        } finally {
          this.adding = undefined;
        }
      });
    }
  }

  private ownerOf(instruction: Instruction & Container): SceneObject | undefined {
    if (this.owners.has(instruction)) return this.owners.get(instruction);
    if (instruction.maskedContainer) return this.containers.describeEffect(instruction.maskedContainer, 'mask');
    const container = 'children' in instruction ? instruction : instruction.root;
    return container && this.containers.describe(container);
  }

  private hookBatches(pipe: object | undefined): boolean {
    const found = [
      intercept(pipe, 'buildStart', (proceed) => {
        this.builds.push([]);
        return proceed();
      }),
      intercept(pipe, 'addToBatch', (proceed, [element]) => {
        const container = this.adding ?? Object(element).renderable;
        if (container) this.builds.at(-1)?.push([Object(element), container]);
        return proceed();
      }),
      intercept(pipe, 'buildEnd', (proceed) => {
        const result = proceed();
        const batches = new Map<object, BatchPart[]>();
        for (const [element, container] of this.builds.pop() ?? []) {
          const batch = element._batch ?? element.batch;
          if (!batch) continue;
          if (!batches.has(batch)) batches.set(batch, []);
          batches.get(batch)?.push({ container, indices: element.indexSize ?? 0 });
        }
        for (const [batch, parts] of batches) this.owners.set(batch, this.containers.describeBatch(parts));
        return result;
      }),
    ];
    return !found.includes(false);
  }

  /** The passes are drawn in `pop`, which is not told whose they are. Sprite masks and some blend modes are filters too. */
  private hookFilters(system: object | undefined): void {
    const pushed: (SceneObject | undefined)[] = [];
    intercept(system, 'push', (proceed, [instruction]) => {
      const { container, filterEffect, renderables }: Instruction = Object(instruction);
      const owner = container ?? renderables?.[0];
      const effect = container?._filterEffect === filterEffect ? 'filters' : container ? 'mask' : 'blendMode';
      pushed.push(owner && this.containers.describeEffect(owner, effect));
      return this.objects.within(pushed.at(-1), proceed);
    });
    intercept(system, 'pop', (proceed) => this.objects.within(pushed.pop(), proceed));
  }

  private hookResources({ texture, buffer }: Renderer): void {
    const { objects } = this;
    for (const method of ['getGlSource', 'getGpuSource', 'initSource']) {
      intercept(texture, method, (proceed, [source]) => {
        const made = proceed() as { texture?: object } | undefined;
        objects.resources.give(made?.texture ?? made, () => {
          const name = nameIn(source, 'label');
          return name ? { name } : undefined;
        });
        return made;
      });
    }
    intercept(buffer, 'updateBuffer', (proceed, [data]) => {
      const made = proceed() as { buffer?: object } | undefined;
      objects.resources.give(made?.buffer ?? made, () => {
        const name = nameIn(Object(data).descriptor, 'label');
        // All batches share their buffers.
        return name ? { name, owner: name.includes('batch') ? undefined : objects.current } : undefined;
      });
      return made;
    });
  }
}

export const adaptPixi = namingAdapter('PixiJS', (objects) => {
  const hooks = new PixiHooks(objects);
  return () => hooks.isMissed || hooks.lacksRenderer;
});
