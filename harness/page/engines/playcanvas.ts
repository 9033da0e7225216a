import { interceptClass, whenAssigned } from './class-hooks.js';
import { hasCanvasOf, nameIn, namingAdapter, SceneGraph } from './scene-graph.js';
import type { SceneObject, SceneObjects } from './scene-objects.js';

interface GraphNode {
  _parent?: GraphNode | null;
  /** An entity's components. */
  c?: { render?: { _type?: string } };
}
interface Buffer {
  impl?: { bufferId?: object | null; buffer?: object | null };
}
interface MeshInstance {
  node?: GraphNode | null;
  /** Where there is one, `node` is a getter. */
  _node?: GraphNode | null;
  _material?: object | null;
  _mesh?: { vertexBuffer?: Buffer | null; indexBuffer?: (Buffer | null)[] } | null;
}
interface TextureImpl {
  _glTexture?: object | null;
  gpuTexture?: object | null;
  texture?: object;
}
interface Light {
  _node?: GraphNode | null;
  _shadowMap?: { texture?: { impl?: TextureImpl | null } } | null;
}
interface Application {
  root?: GraphNode;
  graphicsDevice?: object;
  renderer?: { shadowRenderer?: object } | null;
}

function givenName(holder: unknown): string {
  const name = nameIn(holder);
  return name === 'Untitled' ? '' : name;
}
const handleOf = (impl: TextureImpl | null | undefined) => impl?._glTexture ?? impl?.gpuTexture;

/** PlayCanvas draws its mesh instances in loops, with no call that spans one of them. */
class PlayCanvasHooks {
  sawApplication = false;
  isMissed = false;
  private readonly graph: SceneGraph<GraphNode>;
  private isInLoop = false;
  private drawing: MeshInstance | undefined;

  constructor(private readonly objects: SceneObjects) {
    this.graph = new SceneGraph<GraphNode>(objects, {
      parentOf: (node) => node._parent,
      nameOf: givenName,
      typeOf: (node) => (node.c ? 'Entity' : 'GraphNode'),
    });
    // Its own hook for inspectors is recent, and registering there would add to the page's script work.
    whenAssigned<Application>('defaultLayerWorld', (app) => 'graphicsDevice' in app && this.hookApplication(app));
  }

  private describe(instance: MeshInstance): SceneObject {
    const node = '_node' in instance ? instance._node : instance.node;
    const material = givenName(instance._material);
    const shape = node?.c?.render?._type;
    const look = material || (shape === 'asset' ? '' : shape);
    return { ...this.graph.describe(node ?? {}, look), material: material || undefined };
  }

  private hookApplication(app: Application): void {
    this.sawApplication = true;
    this.objects.engine = 'PlayCanvas';
    this.hookDevice(app.graphicsDevice);
    const found = [
      interceptClass(app.root, '_onInsertChild', (proceed, [child]) => {
        this.graph.added(child);
        return proceed();
      }),
      // The renderer is made later in the constructor.
      interceptClass(app, 'render', (proceed, _, { renderer }) => {
        if (renderer) this.hookRenderer(renderer);
        return proceed();
      }),
    ];
    this.isMissed ||= found.includes(false);
  }

  private hookDevice(device: unknown): void {
    interceptClass(device, 'draw', (proceed) => {
      const result = proceed();
      if (this.drawing) this.nameBuffers(this.drawing);
      if (this.isInLoop) this.awaitInstance();
      return result;
    });
    interceptClass(device, 'createTextureImpl', (create) => {
      const impl = create() as TextureImpl;
      for (const method of ['upload', 'uploadData']) {
        interceptClass(impl, method, (proceed, [, texture], self) => {
          const name = nameIn(texture ?? self.texture);
          if (name && !name.startsWith('ShadowMap')) this.objects.resources.give(handleOf(self), () => ({ name }));
          return proceed();
        });
      }
      return impl;
    });
  }

  private hookRenderer(renderer: NonNullable<Application['renderer']>): void {
    const { objects } = this;
    const found = [
      interceptClass(renderer, 'renderForwardInternal', (proceed) => this.loop(proceed)),
      interceptClass(renderer.shadowRenderer, 'submitCasters', (proceed, [casters, light]) => {
        const { _node: node, _shadowMap: map } = light as Light;
        objects.resources.give(handleOf(map?.texture?.impl), () => ({
          name: 'shadow map',
          owner: this.describe({ node }),
        }));
        this.hookShaders(casters);
        return this.loop(proceed);
      }),
      // The one call that names the mesh instance in both loops, and in every version.
      interceptClass(renderer, 'setSkinning', (proceed, [, instance]) => {
        if (this.isInLoop) {
          this.drawing = instance as MeshInstance;
          const object = this.describe(this.drawing);
          objects.claim(() => object);
          objects.current = object;
        }
        return proceed();
      }),
    ];
    interceptClass(renderer, 'renderForwardPrepareMaterials', (proceed, args) => {
      this.hookShaders(args.find(Array.isArray));
      return proceed();
    });
    this.isMissed ||= found.includes(false);
  }

  private hookShaders(instances: unknown): void {
    const first: MeshInstance = Object(instances)[0];
    interceptClass(first, 'getShaderInstance', (proceed, _, self) => this.objects.within(this.describe(self), proceed));
  }

  private loop(draw: () => unknown): unknown {
    const { isInLoop, objects } = this;
    const outer = objects.current;
    this.isInLoop = true;
    this.awaitInstance();
    try {
      return draw();
    } finally {
      objects.claim();
      objects.current = outer;
      this.isInLoop = isInLoop;
      this.drawing = undefined;
    }
  }

  /** The set-up of a material comes before the call that names its mesh instance. */
  private awaitInstance(): void {
    this.drawing = undefined;
    this.objects.current = undefined;
    this.objects.hold();
  }

  private nameBuffers(instance: MeshInstance): void {
    const buffers = { vertices: instance._mesh?.vertexBuffer, index: instance._mesh?.indexBuffer?.[0] };
    for (const [name, buffer] of Object.entries(buffers)) {
      const handle = buffer?.impl?.bufferId ?? buffer?.impl?.buffer;
      this.objects.resources.give(handle, () => ({ name, owner: this.describe(instance) }));
    }
  }
}

export const adaptPlayCanvas = namingAdapter('PlayCanvas', (objects) => {
  const hooks = new PlayCanvasHooks(objects);
  return () => hooks.isMissed || (!hooks.sawApplication && hasCanvasOf('PlayCanvas'));
});
