import { GL } from './enums.js';
import type { Image, ImageStore } from './images.js';

/** What is attached to a framebuffer. An attachment is several images when it has several views. */
export class Framebuffer {
  readonly colours: Image[][] = [];
  depth: Image[] = [];
  stencil: Image[] = [];
  /** The images of the draw buffers, by buffer and all together. */
  drawBuffers: Image[][] = [];
  drawn: Image[] = [];
  readIndex = 0;
  #enabled = [true];

  get read(): Image[] {
    return this.colours[this.readIndex] ?? [];
  }

  attach(point: number, store: ImageStore | undefined, level: number, layers: number[]): void {
    const images = (aspect: Image['aspect']) => (store ? layers.map((each) => store.image(level, each, aspect)) : []);
    const isBoth = point === GL.DEPTH_STENCIL_ATTACHMENT;
    if (isBoth || point === GL.DEPTH_ATTACHMENT) this.depth = images('depth');
    if (isBoth || point === GL.STENCIL_ATTACHMENT) this.stencil = images('stencil');
    if (point < GL.COLOR_ATTACHMENT0 || point > GL.COLOR_ATTACHMENT15) return;
    this.colours[point - GL.COLOR_ATTACHMENT0] = images('colour');
    this.enable(this.#enabled);
  }

  enable(buffers: boolean[]): void {
    this.#enabled = buffers;
    this.drawBuffers = buffers.map((isOn, index) => (isOn && this.colours[index]) || []);
    this.drawn = this.drawBuffers.flat();
  }
}
