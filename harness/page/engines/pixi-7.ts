import { intercept } from './adapter.js';
import { interceptClass, whenAssigned } from './class-hooks.js';
import type { BatchPart, Container, PixiContainers } from './pixi-containers.js';
import { nameIn } from './scene-graph.js';
import type { SceneObject, SceneObjects } from './scene-objects.js';

export interface Renderer7 {
  _plugin?: { plugins?: { batch?: object } };
  filter?: object;
  texture?: { CONTEXT_UID?: number };
}

/** PixiJS 7 draws as it walks the scene, and flushes a batch when something else has to be drawn. */
export class Pixi7Hooks {
  sawContainer = false;
  private drawing: Container | undefined;

  constructor(
    private readonly objects: SceneObjects,
    private readonly containers: PixiContainers,
  ) {
    whenAssigned<Container>('tempDisplayObjectParent', (container) => {
      this.sawContainer = true;
      containers.hookClassOf(container);
      interceptClass(container, '_render', (proceed, _, self) => {
        this.drawing = self;
        // Sprites make no calls of their own, and there can be very many of them.
        const result = self.isSprite ? proceed() : objects.within(containers.describe(self), proceed);
        this.drawing = undefined;
        return result;
      });
    });
  }

  /** False when the renderer is not as expected. */
  hookRenderer({ _plugin, filter, texture }: Renderer7): boolean {
    const { objects, containers } = this;
    const pushed: SceneObject[] = [];
    intercept(filter, 'push', (proceed, [container]) => {
      pushed.push(containers.describeEffect(Object(container), 'filters'));
      return objects.within(pushed.at(-1), proceed);
    });
    intercept(filter, 'pop', (proceed) => objects.within(pushed.pop(), proceed));
    intercept(texture, 'updateTexture', (proceed, [base]) => {
      const name = nameIn(base, 'cacheId');
      if (name)
        objects.resources.give(Object(base)._glTextures?.[texture?.CONTEXT_UID ?? 0]?.texture, () => ({ name }));
      return proceed();
    });

    const batch = _plugin?.plugins?.batch;
    const parts: BatchPart[] = [];
    intercept(batch, 'render', (proceed, [element]) => {
      const result = proceed();
      if (this.drawing) parts.push({ container: this.drawing, indices: Object(element).indices?.length ?? 0 });
      return result;
    });
    const found = intercept(batch, 'flush', (proceed) =>
      objects.within(containers.describeBatch(parts.splice(0)), proceed),
    );
    return found && this.sawContainer;
  }
}
