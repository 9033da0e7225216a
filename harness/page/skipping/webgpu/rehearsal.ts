import { lookUp } from '../../hooks/patch.js';

const MARK = 'framegate: not to be run';

/** The browser's own methods, taken before any hook is on. */
function nativeMethods<Interface>(name: string): Interface {
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(lookUp(`${name}.prototype`) ?? {}));
  return Object.fromEntries(descriptors.map(([key, { value }]) => [key, value])) as Interface;
}
const devices = nativeMethods<GPUDevice>('GPUDevice');
const encoders = nativeMethods<GPUCommandEncoder>('GPUCommandEncoder');
const queues = nativeMethods<GPUQueue>('GPUQueue');

/** Has one device validate commands in full, without running them. Each check tells whether they were valid. */
export class Rehearsal {
  readonly #device: GPUDevice;
  readonly #onCheck: (isValid: Promise<boolean>) => void;
  #invalid: GPUCommandBuffer | undefined;

  constructor(device: GPUDevice, onCheck: (isValid: Promise<boolean>) => void) {
    this.#device = device;
    this.#onCheck = onCheck;
  }

  createEncoder(): GPUCommandEncoder {
    return devices.createCommandEncoder.call(this.#device);
  }

  finish(encoder: GPUCommandEncoder): GPUCommandBuffer {
    const [commands, error] = this.#scoped(() => encoders.finish.call(encoder));
    this.#onCheck(error.then((found) => !found));
    return commands;
  }

  /** A submit runs nothing if its last buffer is invalid, and names that buffer only if those before it are valid. */
  submit(commands: GPUCommandBuffer[]): void {
    this.#invalid ??= this.#makeInvalid();
    const all = [...commands, this.#invalid];
    const [, error] = this.#scoped(() => queues.submit.call(this.#device.queue, all));
    // A lost device reports nothing.
    this.#onCheck(error.then((found) => !found || found.message.split('\n', 1).join().includes(MARK)));
  }

  #makeInvalid(): GPUCommandBuffer {
    const encoder = this.createEncoder();
    encoders.popDebugGroup.call(encoder);
    return this.#scoped(() => encoders.finish.call(encoder, { label: MARK }))[0];
  }

  #scoped<Result>(work: () => Result): [Result, Promise<GPUError | null>] {
    devices.pushErrorScope.call(this.#device, 'validation');
    const result = work();
    return [result, devices.popErrorScope.call(this.#device).catch(() => null)];
  }
}
