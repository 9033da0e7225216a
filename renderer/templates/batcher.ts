import { Group, type Material, type Object3D } from 'three';
import { Batch } from './batch.js';
import { canBatch, type Part } from './part.js';

interface Seat {
  part: Part;
  /** Last render's batch, which nearly always fits again. */
  batch?: Batch;
}

/** three updates world matrices at the start of each render, which is the moment to fill the batches. */
class BatchRoot extends Group {
  afterUpdate = () => {};

  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    this.afterUpdate();
  }
}

/** Sorts the rigid parts of all instances into instanced draws. */
export class Batcher {
  readonly root: Group = Object.assign(new BatchRoot(), { name: 'templates', afterUpdate: () => this.#fill() });
  readonly #batchTransparent: boolean;
  readonly #seats = new Map<Object3D, Seat[]>();
  readonly #batches = new Map<string, Batch>();
  readonly #inUse = new Set<Batch>();

  constructor(batchTransparent: boolean) {
    this.#batchTransparent = batchTransparent;
  }

  add(instanceRoot: Object3D, parts: readonly Part[]): void {
    this.#seats.set(
      instanceRoot,
      parts.map((part) => ({ part })),
    );
  }

  remove(instanceRoot: Object3D): void {
    for (const { part } of this.#seats.get(instanceRoot) ?? []) part.batchRoot = undefined;
    this.#seats.delete(instanceRoot);
    if (this.#seats.size === 0) this.#fill();
  }

  #fill(): void {
    // An instance elsewhere in the scene may come later in three's walk, and would be drawn a frame behind.
    for (const instanceRoot of this.#seats.keys()) {
      if (instanceRoot.parent !== this.root) instanceRoot.updateWorldMatrix(true, true);
    }
    const scope = scopeOf(this.root);
    for (const seats of this.#seats.values()) {
      for (const seat of seats) this.#place(seat, scope);
    }
    for (const [key, batch] of this.#batches) {
      if (this.#inUse.has(batch)) batch.flush();
      else if (this.#batches.delete(key)) batch.dispose();
    }
    this.#inUse.clear();
  }

  #place(seat: Seat, scope: Object3D | undefined): void {
    const { part } = seat;
    part.batchRoot = undefined;
    if (scope && scopeOf(part) === scope && canBatch(part, this.#batchTransparent)) {
      const mirrored = part.matrixWorld.determinant() < 0;
      if (!seat.batch?.accepts(part, mirrored)) seat.batch = this.#batchFor(part, mirrored);
      seat.batch.add(part);
      part.batchRoot = this.root;
    }
    // A hidden part keeps its batch, so that blinking allocates nothing.
    if (seat.batch) this.#inUse.add(seat.batch);
  }

  #batchFor(part: Part & { material: Material }, mirrored: boolean): Batch {
    const { geometry, material, castShadow, receiveShadow, renderOrder } = part;
    const settings = { castShadow, receiveShadow, renderOrder, layers: part.layers.mask, mirrored };
    const key = [geometry.id, material.id, ...Object.values(settings)].join();
    const batch = this.#batches.get(key) ?? new Batch({ geometry, material, ...settings }, this.root);
    this.#batches.set(key, batch);
    return batch;
  }
}

/**
 * What an object must share with the batches to be drawn by them: the top of its tree, or the nearest clipping group or
 * level of detail, which three applies only while it draws. None for an object that is hidden, or in a render bundle,
 * which skips the view test.
 */
function scopeOf(object: Object3D): Object3D | undefined {
  const { parent } = object;
  if (!object.visible || 'isBundleGroup' in object) return undefined;
  if (!parent) return object;
  const outer = scopeOf(parent);
  return outer && ('isClippingGroup' in object || 'isLOD' in parent) ? object : outer;
}
