// The part of the library that the report uses. It ships no types.
declare module 'd3-flame-graph' {
  import type { HierarchyNode } from 'd3-hierarchy';

  type Frame<Data> = HierarchyNode<Data> & { highlight?: boolean };

  interface FlameGraph<Data> {
    (selection: unknown): void;
    width(pixels: number): this;
    height(pixels: number): this;
    cellHeight(pixels: number): this;
    minFrameSize(pixels: number): this;
    transitionDuration(ms: number): this;
    inverted(isInverted: boolean): this;
    setColorMapper(colorOf: (frame: Frame<Data>) => string): this;
    setLabelHandler(labelOf: (frame: Frame<Data>) => string): this;
    setSearchMatch(matches: (frame: Frame<Data>, term: string) => boolean): this;
    setSearchHandler(onFound: (frames: Frame<Data>[]) => void): this;
    onClick(onZoom: (frame: Frame<Data>) => void): this;
    onHover(onHover: (frame: Frame<Data>) => void): this;
    search(term: string): void;
    zoomTo(frame: Frame<Data>): void;
    update(): this;
  }

  export default function flamegraph<Data>(): FlameGraph<Data>;
}
