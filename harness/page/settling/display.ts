// Whether a frame must wait for a real one. Waiting takes most of a light page's time, and few pages could tell.
import type { Paint } from '../../model/protocol.js';
import { webgpu } from '../graphics/webgpu/methods.js';
import { after, lookUp, patchGetter, patchSetter } from '../hooks/patch.js';
import { isStandIn } from '../skipping/webgpu/stand-ins.js';
import type { LayoutObservers } from './layout-observers.js';

/** They change layout, or start an observer, and leave no record of a mutation. */
const METHODS = {
  'ResizeObserver.prototype': 'observe',
  'IntersectionObserver.prototype': 'observe',
  'CSSStyleSheet.prototype': 'insertRule deleteRule addRule removeRule replace replaceSync',
  'FontFaceSet.prototype': 'add delete clear',
  'Element.prototype': 'animate scroll scrollTo scrollBy scrollIntoView requestFullscreen',
  'HTMLElement.prototype': 'focus blur showPopover hidePopover togglePopover',
  'Animation.prototype': 'play reverse finish cancel',
  'Document.prototype': 'startViewTransition',
  globalThis: 'scroll scrollTo scrollBy',
};
const SETTERS = {
  'Element.prototype': 'scrollTop scrollLeft',
  'HTMLInputElement.prototype': 'value valueAsNumber checked',
  'HTMLTextAreaElement.prototype': 'value',
  'HTMLSelectElement.prototype': 'value selectedIndex',
  'Document.prototype': 'adoptedStyleSheets',
  'ShadowRoot.prototype': 'adoptedStyleSheets',
};
/** What arrives by the real clock. Frames keep its pace, so that about as much falls into each as for a user. */
const REAL_TIME = ['WebSocket', 'EventSource', 'SharedWorker'];
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
/** While only looking ahead, a changed document is laid out this seldom. */
const GLANCE_FRAMES = 30;

const eachOf = (table: Record<string, string>) =>
  Object.entries(table).flatMap(([path, names]) => names.split(' ').map((name) => [path, name] as const));

export class Display {
  #hasChanged = true;
  #hasTexture = false;
  #isAnimating = false;
  /** A rule's style can change at any time without a trace. */
  #holdsRule = false;
  #unpainted = 0;
  #changes = 0;
  #findAnimations: (() => Animation[]) | undefined;

  /** `used` is what the page has used that the harness does not own. */
  constructor(
    private readonly used: ReadonlySet<string>,
    private readonly observers?: LayoutObservers,
  ) {
    webgpu.on('getCurrentTexture', {
      after: (_, texture) => {
        this.#hasTexture ||= !isStandIn(texture);
      },
    });
    if (lookUp('document')) this.#watchDocument();
  }

  /** It differs from the last time that it was read if the document may have changed since. */
  get version(): number {
    return this.#holdsRule ? ++this.#changes : this.#changes;
  }

  /** Call it once for each frame. `leavesPixels` says that it really drew to a canvas, which a paint clears. */
  isNeeded(paint: Paint, leavesPixels: boolean): boolean {
    if (paint === 'never' || paint === 'always') return paint === 'always';
    if (this.#hasChanged || this.#isAnimating) this.#isAnimating = this.#findAnimations?.().some(willEnd) ?? false;
    if (this.#isAnimating) return true;
    const isOutdated = this.#hasChanged || this.observers?.hasNews === true;
    if (paint === 'seldom') return isOutdated && ++this.#unpainted >= GLANCE_FRAMES;
    const isLive = REAL_TIME.some((source) => this.used.has(source));
    return isOutdated || this.#hasTexture || this.#holdsRule || isLive || leavesPixels;
  }

  /** Before the paint, so that what its observers change asks for another. */
  willPaint(): void {
    if (this.#hasChanged) this.#isAnimating = this.#findAnimations?.().some(willEnd) ?? false;
    this.#hasChanged = this.#hasTexture = false;
    this.#unpainted = 0;
  }

  #watchDocument(): void {
    const changed = () => {
      this.#hasChanged = true;
      this.#changes++;
    };
    const { getAnimations } = Document.prototype;
    this.#findAnimations = () => getAnimations.call(document);
    const observer = new MutationObserver(changed);
    observer.observe(document, EVERYTHING);
    after('Element.prototype', 'attachShadow', (_, root: ShadowRoot) => observer.observe(root, EVERYTHING));
    for (const [path, name] of eachOf(METHODS)) after(path, name, changed);
    for (const [path, name] of eachOf(SETTERS)) {
      patchSetter(path, name, (_, set) => {
        set();
        changed();
      });
    }
    patchGetter('CSSStyleRule.prototype', 'style', (_, style) => {
      this.#holdsRule = true;
      return style;
    });
  }
}

/** A page may wait for such an animation, which runs on the real clock. */
function willEnd(animation: Animation): boolean {
  return animation.playState === 'running' && Number.isFinite(animation.effect?.getComputedTiming().endTime);
}
