/** Whether an instrument will look at what the current frame draws. */
export class PixelDemand {
  /** It holds before the first frame. */
  isRequired = true;

  beginFrame(): void {
    this.isRequired = false;
  }

  /** From now until the frame ends, draws must really reach their targets. */
  require(): void {
    this.isRequired = true;
  }
}
