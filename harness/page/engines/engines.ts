import { GL_PROTOTYPES } from '../graphics/surfaces.js';
import { observation } from '../hooks/observation.js';
import { after } from '../hooks/patch.js';
import type { Engine, EngineAdapter, EngineHost } from './adapter.js';
import { SceneObjects } from './scene-objects.js';
import { adaptThree } from './three.js';

const ADAPTERS: EngineAdapter[] = [adaptThree];

/** The adapters of one realm. Make it before the page's first script. */
export class Engines implements Engine, EngineHost {
  readonly objects: SceneObjects | undefined;
  readonly nodeBuildListeners: (() => void)[] = [];
  hasPipeline = false;
  readonly #surfaces: { hasDrawn: boolean };
  readonly #engines: Engine[];

  constructor(surfaces: { hasDrawn: boolean }, { causes }: { causes: boolean }) {
    this.#surfaces = surfaces;
    this.objects = causes ? new SceneObjects() : undefined;
    this.#engines = ADAPTERS.map((adapt) => adapt(this));
    const made = () => {
      this.hasPipeline = true;
    };
    for (const path of GL_PROTOTYPES) after(path, 'linkProgram', made);
    for (const kind of ['Render', 'Compute']) {
      for (const suffix of ['', 'Async']) after('GPUDevice.prototype', `create${kind}Pipeline${suffix}`, made);
    }
  }

  get hasDrawn(): boolean {
    return this.#surfaces.hasDrawn;
  }

  nodeBuilt(): void {
    if (!observation.paused) for (const listener of this.nodeBuildListeners) listener();
  }

  countsNodeBuilds(): boolean {
    return this.#engines.some((engine) => engine.countsNodeBuilds());
  }

  notes(): string[] {
    return this.#engines.flatMap((engine) => engine.notes());
  }
}
