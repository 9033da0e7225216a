import { setTimeout as delay } from 'node:timers/promises';
import { sum } from 'd3-array';
import type { CDPSession } from 'puppeteer-core';
import type { Tab } from '../../browser/tab.js';
import { FramegateError } from '../../model/errors.js';
import { formatBytes } from '../../model/format.js';
import { Snapshot } from './snapshot.js';

/** A snapshot's text is up to three times its heap, and must fit in a string. */
const LARGEST_HEAP = 150e6;
const DOM_OBJECT_BYTES = 100;
const WORKER_PATIENCE_MS = 20_000;

/** The heaps of one page: its own, which its same-origin frames share, and one for each worker. */
export class Heaps {
  readonly notes = new Set<string>();
  readonly #tab: Tab;
  readonly #blocked = new Set<CDPSession>();
  #isTracking = false;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  /**
   * About the bytes in use after full collection, the harness's own among them. Of Blink's heap only nodes and listeners
   * count, since a busy machine fills the rest with timings.
   */
  async size(): Promise<number> {
    const usages = await this.#onEach((client) => client.send('Runtime.getHeapUsage'));
    const { nodes, jsEventListeners } = await this.#tab.guard(this.#tab.client.send('Memory.getDOMCounters'));
    const inScript = sum(usages.flatMap(({ usedSize, backingStorageSize }) => [usedSize, backingStorageSize]));
    return inScript + (nodes + jsEventListeners) * DOM_OBJECT_BYTES;
  }

  /** A frame before `size`: the first full collection drops shapes, and V8 rebuilds its caches of them in the next frame. */
  async prime(): Promise<void> {
    await this.#onEach(async () => {});
  }

  /** Gives a snapshot of each heap to `read`, and keeps none. `heap` stands for that heap from call to call. */
  snapshots<Result>(read: (snapshot: Snapshot, heap: object) => Result): Promise<Result[]> {
    this.#tab.renewDeadline();
    const command = this.#isTracking ? 'HeapProfiler.stopTrackingHeapObjects' : 'HeapProfiler.takeHeapSnapshot';
    this.#isTracking = false;
    return this.#onEach(async (client) => {
      const { usedSize } = await client.send('Runtime.getHeapUsage');
      if (usedSize > LARGEST_HEAP)
        throw new FramegateError(`Its objects take over ${formatBytes(LARGEST_HEAP)}, which is too much to inspect.`);
      const chunks: string[] = [];
      const add = ({ chunk }: { chunk: string }) => void chunks.push(chunk);
      client.on('HeapProfiler.addHeapSnapshotChunk', add);
      await client.send(command);
      client.off('HeapProfiler.addHeapSnapshotChunk', add);
      return read(new Snapshot(JSON.parse(chunks.splice(0).join(''))), client);
    });
  }

  /** The next snapshot gives the stack that made each new object. Until then script is many times slower. */
  async trackAllocations(): Promise<void> {
    this.#isTracking = true;
    await this.#onEach((client) => client.send('HeapProfiler.startTrackingHeapObjects', { trackAllocations: true }));
  }

  /** Once every instrument has collected. While V8 counts blocks, the heap grows with each call to the probe. */
  async stopProfiling(): Promise<void> {
    const { client } = this.#tab;
    await this.#tab.guard(Promise.all([client.send('Profiler.disable'), client.send('Debugger.disable')]));
  }

  /** Collects the garbage of each heap, and then runs `work` on it. */
  async #onEach<Result>(work: (client: CDPSession) => Promise<Result>): Promise<Result[]> {
    const { client: own, page } = this.#tab;
    const inWorker = async (client: CDPSession) => {
      const patience = delay(WORKER_PATIENCE_MS, false, { ref: false });
      if (await Promise.race([collect(client).then(() => true), patience])) return [await work(client)];
      this.#blocked.add(client);
      this.notes.add('A worker that never yields is left out of heapKept.');
      return [];
    };
    const workers = page.workers().flatMap(({ client }) => (this.#blocked.has(client) ? [] : client));
    const results = await this.#tab.guard(
      Promise.all([
        collect(own).then(async () => [await work(own)]),
        // A worker may end at any moment.
        ...workers.map((client) => inWorker(client).catch((error) => (client.detached ? [] : Promise.reject(error)))),
      ]),
    );
    return results.flat(1) as Result[];
  }
}

/** The console keeps what was logged only because the harness listens. */
async function collect(client: CDPSession): Promise<void> {
  await Promise.all([client.send('Runtime.discardConsoleEntries'), client.send('HeapProfiler.collectGarbage')]);
}
