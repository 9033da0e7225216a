import type { RealmState } from '../../model/protocol.js';
import { observation } from '../hooks/observation.js';
import type { Engine, EngineAdapter, EngineHost } from './adapter.js';
import { adaptBabylon } from './babylon.js';
import { adaptPixi } from './pixi.js';
import { adaptPlayCanvas } from './playcanvas.js';
import { SceneObjects } from './scene-objects.js';
import { adaptThree } from './three.js';

const ADAPTERS: EngineAdapter[] = [adaptThree, adaptPixi, adaptBabylon, adaptPlayCanvas];

/** The adapters of one realm. Make it before the page's first script. */
export class Engines implements Engine, EngineHost {
  readonly objects: SceneObjects | undefined;
  readonly nodeBuildListeners: (() => void)[] = [];
  readonly #activity: RealmState['activity'];
  readonly #engines: Engine[];

  constructor(activity: RealmState['activity'], { causes }: { causes: boolean }) {
    this.#activity = activity;
    this.objects = causes ? new SceneObjects() : undefined;
    this.#engines = ADAPTERS.map((adapt) => adapt(this));
  }

  get hasDrawn(): boolean {
    return this.#activity.draws > 0;
  }

  get hasPipeline(): boolean {
    return this.#activity.programs > 0;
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
