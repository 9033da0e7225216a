import type { GpuTime, SourceTimer } from './gpu-timer.js';

const FEATURE = 'timestamp-query';
/** The largest query set that WebGPU allows. */
const SET_SIZE = 4096;
/** Room for 16,384 passes between two collections. Metal has few sets to give, and the page may want some. */
const MOST_SETS = 8;
const STAMP_BYTES = 8;

type PassDescriptor = GPURenderPassDescriptor | GPUComputePassDescriptor;

interface Frame {
  /** Its passes' stamps, two for each. */
  from: number;
  to: number;
  isWhole: boolean;
}

/** A frame's time is the sum over its passes, so it leaves out copies and the GPU's idle gaps. */
class DeviceTimer implements SourceTimer {
  /** Never destroyed: a command buffer that the page submits later would become invalid. */
  readonly #sets: GPUQuerySet[] = [];
  #frames: Frame[] = [];
  #current: Frame | undefined;
  #used = 0;
  /** A pass that was never submitted leaves zeros, or the stamps of an earlier block, which are no later than this. */
  #latest = 0n;

  constructor(
    readonly device: GPUDevice,
    readonly isSupported: boolean,
  ) {}

  begin(): void {
    this.#current = { from: this.#used, to: this.#used, isWhole: true };
    this.#frames.push(this.#current);
  }

  end(): void {
    this.#current = undefined;
  }

  /** The page's descriptor with timestamp writes, unless it has its own: a pass takes only one pair. */
  stamped<Descriptor extends PassDescriptor | undefined>(descriptor: Descriptor): Descriptor {
    const frame = this.#current;
    if (!frame) return descriptor;
    if (!this.isSupported || descriptor?.timestampWrites || this.#used === SET_SIZE * MOST_SETS) {
      frame.isWhole = false;
      return descriptor;
    }
    const [set, index] = [Math.floor(this.#used / SET_SIZE), this.#used % SET_SIZE];
    this.#sets[set] ??= this.device.createQuerySet({ type: 'timestamp', count: SET_SIZE });
    this.#used += 2;
    frame.to = this.#used;
    const writes = { querySet: this.#sets[set], beginningOfPassWriteIndex: index, endOfPassWriteIndex: index + 1 };
    // Engines reuse descriptors, and some are class instances, so it is neither changed nor spread.
    const get = (_: object, key: string) => (key === 'timestampWrites' ? writes : Reflect.get(descriptor ?? {}, key));
    return new Proxy({}, { get }) as Descriptor;
  }

  async collect(): Promise<GpuTime[]> {
    const [frames, used, stale] = [this.#frames, this.#used, this.#latest];
    this.#frames = [];
    this.#used = 0;
    // Reading fails only when the device is lost, which is reported elsewhere.
    const stamps = used === 0 ? new BigUint64Array() : await this.#read(used).catch(() => undefined);
    this.#latest = stamps?.toSorted().at(-1) ?? stale;
    return frames.map(({ from, to, isWhole }) => {
      if (!stamps || !isWhole) return undefined;
      let nanoseconds = 0n;
      for (let index = from; index < to; index += 2) {
        const [start = 0n, end = 0n] = stamps.subarray(index, index + 2);
        // The counter may reset, as when the GPU changes its power state.
        if (end < start) return undefined;
        if (start > stale) nanoseconds += end - start;
      }
      return Number(nanoseconds) / 1e6;
    });
  }

  async #read(count: number): Promise<BigUint64Array> {
    const { device } = this;
    const size = count * STAMP_BYTES;
    const resolved = device.createBuffer({ size, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    const readable = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    for (const [index, set] of this.#sets.entries()) {
      const first = index * SET_SIZE;
      if (first < count) {
        encoder.resolveQuerySet(set, 0, Math.min(SET_SIZE, count - first), resolved, first * STAMP_BYTES);
      }
    }
    encoder.copyBufferToBuffer(resolved, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    try {
      await readable.mapAsync(GPUMapMode.READ);
      return new BigUint64Array(readable.getMappedRange().slice(0));
    } finally {
      resolved.destroy();
      readable.destroy();
    }
  }
}

/** The timers of the page's devices, as a list that grows when it asks for one. */
export function installDeviceTimers(): readonly SourceTimer[] {
  const timers: DeviceTimer[] = [];
  // WebGPU exists in secure contexts only.
  if (typeof GPUAdapter === 'undefined') return timers;
  const encoders = new WeakMap<GPUCommandEncoder, DeviceTimer | undefined>();

  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const asked = [...(descriptor?.requiredFeatures ?? [])];
    const isSupported = this.features.has(FEATURE);
    const isAdded = isSupported && !asked.includes(FEATURE);
    const device = await requestDevice.call(this, {
      ...descriptor,
      requiredFeatures: isAdded ? [...asked, FEATURE] : asked,
    });
    // An engine that saw the feature might start timing itself, and so do other work than it was counted doing.
    if (isAdded) {
      const value = new Set([...device.features].filter((name) => name !== FEATURE));
      Object.defineProperty(device, 'features', { value });
    }
    timers.push(new DeviceTimer(device, isSupported));
    return device;
  };

  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (descriptor) {
    const encoder = createCommandEncoder.call(this, descriptor);
    const timer = timers.find(({ device }) => device === this);
    encoders.set(encoder, timer);
    return encoder;
  };

  const { beginRenderPass, beginComputePass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginRenderPass = function (descriptor) {
    return beginRenderPass.call(this, encoders.get(this)?.stamped(descriptor) ?? descriptor);
  };
  GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
    return beginComputePass.call(this, encoders.get(this)?.stamped(descriptor) ?? descriptor);
  };
  return timers;
}
