// The text and the images of the document, and of the trees that script holds outside it.
import { after, lookUp, patch, patchSetter } from '../../../page/hooks/patch.js';
import { DOM_OBJECT_BYTES } from '../spec.js';
import type { Grown, Kind, Ledger } from './ledger.js';
import { onNew, PIXEL_BYTES } from './makers.js';

/** About what the browser keeps for a style rule. */
const RULE_BYTES = 200;
/** Nodes are noted only to find the trees that they are in. */
const NODE: Kind<Node> = { part: 'text', className: 'text', bytesOf: () => 0 };

/** The ways to write to a node, by the interface that has them. */
const WRITES = {
  Node: 'appendChild insertBefore replaceChild textContent nodeValue',
  Element:
    'append prepend replaceChildren insertAdjacentHTML insertAdjacentText insertAdjacentElement setAttribute innerHTML className',
  HTMLElement: 'innerText title',
  ShadowRoot: 'innerHTML',
  DocumentFragment: 'append prepend',
  CharacterData: 'appendData insertData replaceData data',
  HTMLTextAreaElement: 'value',
  HTMLInputElement: 'value',
  CSSStyleSheet: 'insertRule',
};

function within<Found extends Element>(tree: Node, selector: string): Found[] {
  const itself = tree instanceof Element && tree.matches(selector) ? [tree as Found] : [];
  return [...itself, ...((tree as Partial<ParentNode>).querySelectorAll?.<Found>(selector) ?? [])];
}

function rulesIn(sheet: CSSStyleSheet): number {
  try {
    return sheet.cssRules.length;
  } catch {
    // A sheet from another origin cannot be read, nor added to.
    return 0;
  }
}

/** A byte for each character, with the markup. */
function textOf(tree: Node | CSSStyleSheet): number {
  if (tree instanceof CSSStyleSheet) return rulesIn(tree) * RULE_BYTES;
  const top = tree instanceof Document ? tree.documentElement : tree;
  const markup = top instanceof Element ? top.outerHTML : top instanceof ShadowRoot ? top.innerHTML : top?.textContent;
  const { styleSheets = [], adoptedStyleSheets = [] } = tree as Partial<DocumentOrShadowRoot>;
  let bytes = markup?.length ?? 0;
  for (const { value } of within<HTMLInputElement>(tree, 'textarea, input')) bytes += value.length;
  for (const sheet of [...styleSheets, ...adoptedStyleSheets]) bytes += textOf(sheet);
  return bytes;
}

/** XPath counts them without making an object for each, but cannot start from a fragment. */
function textNodesIn(tree: Node): number {
  if (tree instanceof DocumentFragment)
    return [...tree.childNodes].reduce((count, child) => count + textNodesIn(child), 0);
  if (tree instanceof Text) return 1;
  return document.evaluate('count(.//text())', tree, null, XPathResult.NUMBER_TYPE).numberValue;
}

/** With its nodes, for sharing growth out. */
function sizeOf(written: Node | CSSStyleSheet): number {
  const nodesIn = ({ childNodes }: Node): number => [...childNodes].reduce((nodes, child) => nodes + nodesIn(child), 1);
  return textOf(written) + (written instanceof Node ? nodesIn(written) * DOM_OBJECT_BYTES : 0);
}

function describe(written: Node | CSSStyleSheet): string {
  if (written instanceof CSSStyleSheet) return 'a style sheet';
  if (written instanceof ShadowRoot) return `the shadow tree of ${describe(written.host)}`;
  const element = written instanceof Element ? written : written.parentElement;
  // Ids that are numbered differ from element to element.
  const name = element ? `<${element.localName}${/^\D+$/.test(element.id) ? `#${element.id}` : ''}>` : 'text node';
  return written.isConnected && element ? name : `a detached ${name}`;
}

export class Dom {
  readonly #ledger: Ledger;
  /** What has been written to while a leak is named, with its text before that. */
  readonly #written = new Map<WeakRef<Node | CSSStyleSheet>, { before: number; stack: number }>();
  #seen = new WeakSet<object>();
  #sources = new Set<string>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    const note = (made: unknown, stack = ledger.here()) => ledger.add(made as Node, NODE, stack);
    for (const name of ['createElement', 'createElementNS', 'createTextNode', 'importNode']) {
      after('Document.prototype', name, (_, made) => note(made));
    }
    after('Node.prototype', 'cloneNode', (_, made) => note(made));
    after('Element.prototype', 'attachShadow', (_, made) => note(made));
    for (const name of ['Image', 'Text']) onNew(ledger, name, note);
  }

  weigh(): { text: number; textNodes: number; images: number } {
    const trees = this.#trees();
    let [text, textNodes, images] = [0, 0, 0];
    for (const tree of trees) [text, textNodes] = [text + textOf(tree), textNodes + textNodesIn(tree)];
    for (const image of imagesIn(trees).values()) images += pixelsOf(image);
    return { text, textNodes, images };
  }

  watch(): void {
    this.#sources = new Set(imagesIn(this.#trees()).keys());
    this.#seen = new WeakSet();
  }

  /** Only naming needs these hooks, so they are not there while the page is counted. */
  hookWrites(): void {
    const onWrite = (target: Node | CSSStyleSheet) => {
      if (!this.#ledger.isWatching || this.#seen.has(target)) return;
      this.#seen.add(target);
      this.#written.set(new WeakRef(target), { before: sizeOf(target), stack: this.#ledger.here() });
    };
    for (const [holder, names] of Object.entries(WRITES)) {
      const path = `${holder}.prototype`;
      for (const name of names.split(' ')) {
        if (Object.getOwnPropertyDescriptor(lookUp(path) ?? {}, name)?.set) {
          patchSetter<Node>(path, name, (node, set) => [onWrite(node), set()]);
          continue;
        }
        patch<Node, unknown[], unknown>(
          path,
          name,
          (write) =>
            function (...args) {
              onWrite(this);
              return write.apply(this, args);
            },
        );
      }
    }
  }

  /** What has grown since `watch`. Text is put down to the outermost node that was written to and grew as much. */
  growth(): Grown[] {
    const grown = new Map<Node | CSSStyleSheet, Grown>();
    for (const [reference, { before, stack }] of this.#written) {
      const target = reference.deref();
      const bytes = target ? sizeOf(target) - before : 0;
      if (target && bytes > 0)
        grown.set(target, { part: 'text', className: 'text', path: describe(target), bytes, stack });
    }
    this.#written.clear();
    const isPartOfMore = (target: Node | CSSStyleSheet, bytes: number) => {
      for (let node = (target as Partial<Node>).parentNode; node; node = node.parentNode) {
        if ((grown.get(node)?.bytes ?? 0) >= bytes) return true;
      }
      return false;
    };
    const images = [...imagesIn(this.#trees())].filter(([source]) => !this.#sources.has(source));
    return [
      ...[...grown].filter(([target, { bytes }]) => !isPartOfMore(target, bytes)).map(([, each]) => each),
      ...images.map(([, image]): Grown => {
        return {
          part: 'media',
          className: '<img>',
          path: '',
          bytes: pixelsOf(image),
          stack: this.#ledger.stackOf(image, NODE),
        };
      }),
    ];
  }

  #trees(): Set<Node> {
    const trees = new Set<Node>([document]);
    for (const node of this.#ledger.things(NODE)) trees.add(node.getRootNode());
    return trees;
  }
}

const pixelsOf = ({ naturalWidth, naturalHeight }: HTMLImageElement) => naturalWidth * naturalHeight * PIXEL_BYTES;

/** One for each source, since the browser shares an image among its elements. */
function imagesIn(trees: Set<Node>): Map<string, HTMLImageElement> {
  const images = [...trees].flatMap((tree) => within<HTMLImageElement>(tree, 'img'));
  return new Map(images.map((image) => [image.currentSrc, image]));
}
