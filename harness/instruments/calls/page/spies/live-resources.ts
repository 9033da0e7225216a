import { type Counters, SLOT } from './counters.js';

/** What one context or device keeps alive. It holds totals only, so that it does not grow with a leak. */
export class LiveResources {
  readonly counters: Counters;
  closed = false;
  private objects = 0;
  private bytes = 0;

  constructor(counters: Counters) {
    this.counters = counters;
  }

  keep(objects: number, bytes: number): void {
    if (this.closed) return;
    this.objects += objects;
    this.bytes += bytes;
    this.counters.add(SLOT.objectsKept, objects);
    this.counters.add(SLOT.bytesKept, bytes);
  }

  /** The context is lost or the device destroyed, which frees all of its objects at once. */
  close(): void {
    this.keep(-this.objects, -this.bytes);
    this.closed = true;
  }
}

/** Stands in for a GPU object that can be deleted, without keeping it alive. Making one counts the object. */
export class Resource {
  readonly live: LiveResources;
  deleted = false;
  bytes = 0;
  readonly handle: WeakRef<object>;

  constructor(live: LiveResources, handle: object) {
    this.live = live;
    this.handle = new WeakRef(handle);
    live.counters.add(SLOT.objectsCreated, 1);
    live.keep(1, 0);
  }

  /** Returns the GPU object if its size changed. */
  resize(bytes: number): object | undefined {
    if (this.deleted || bytes === this.bytes) return undefined;
    this.live.keep(0, bytes - this.bytes);
    this.bytes = bytes;
    return this.handle.deref();
  }

  /** Returns the GPU object if this was its first deletion. */
  delete(): object | undefined {
    if (this.deleted) return undefined;
    this.deleted = true;
    this.live.keep(-1, -this.bytes);
    return this.handle.deref();
  }
}
