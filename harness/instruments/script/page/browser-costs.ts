// What cloning, `Intl` and the document cost.
import { originalOf } from '../../../page/hooks/originals.js';
import { type Amount, type Cost, type Costs, each, later, none, taking } from './cost.js';
import { sizeOf } from './sizes.js';
import { NO_WEIGHT, type Weight, weigh } from './weights.js';

const CLONE_NS = { call: 2000, value: 38, object: 380, character: 1.5, byte: 0.75 };
const NO_BULK = { characters: 0, bytes: 0 };

const timeToClone = ({ values, objects, characters, bytes }: Weight) =>
  values * CLONE_NS.value + objects * CLONE_NS.object + characters * CLONE_NS.character + bytes * CLONE_NS.byte;

/** The receiver's half of a message. It cannot tell which buffers were only transferred, so it leaves out the bulk. */
export const receiving = (data: object) => timeToClone({ ...weigh(data, new Set()), ...NO_BULK }) / 2;

/** A message is written on one thread and read on another, so its sender does a `share` of the work. */
function cloning(pick: (args: unknown[], result: unknown) => unknown, share: number, call = CLONE_NS.call) {
  let last: Weight = { ...NO_WEIGHT };
  const ops: Amount = (_, args, result) => {
    last = weigh(pick(args, result), new Set());
    return last.values + last.characters + last.elements;
  };
  const time = () => call + share * timeToClone(last);
  return { on: 'cloning' as const, ops, time, last: () => last };
}

const clone = cloning((_, result) => result, 1);
const structuredClone: Cost = {
  ...clone,
  ops(self, args, result) {
    const ops = clone.ops(self, args, result);
    // What is transferred is not copied.
    if (args[1]) Object.assign(clone.last(), NO_BULK);
    return args[1] ? 1 : ops;
  },
  allocations: () => clone.last().objects,
};
const posting = { postMessage: later(cloning((args) => args[0], 0.5)) };

/** These have no input to go by, so they count an operation for each nanosecond. */
const intl = (nanoseconds: Amount): Cost => later(taking('intl', nanoseconds, 1));
/** V8 keeps the formatter of a call that has no options. */
const formatting = (kept: number, made: number) => intl((_, args) => (args[1] ? made : kept));
const dom = (nanoseconds: number) => taking('dom', none, 0, nanoseconds);

/** An element takes far longer to parse than its characters. */
const markup = (at: number): Cost => ({
  on: 'dom',
  ops: none,
  time: (_, __, args) => 1000 + sizeOf(args[at]) * 35,
});

const found = {
  querySelectorAll: { ...dom(0), time: (_, __, ___, list) => 300 + (list as NodeList).length * 8 } as Cost,
};

const elementsIn = (node: Partial<ParentNode>) =>
  node.querySelectorAll ? originalOf(node.querySelectorAll).call(node, '*').length : 0;
const cloneNode: Cost = { ...dom(0), time: (_, __, args, copy) => (args[0] ? elementsIn(copy as Node) * 380 : 0) };
/** The text is parsed out of sight, so this goes by the length that the response declares. */
const json: Cost = {
  on: 'json',
  ops: none,
  time: (_, response) => (Number((response as Response).headers.get('content-length')) || 0) * 4,
};

export const BROWSER_COSTS: Costs = {
  // A window's `postMessage` is left alone, since a wrapper would change whom its message is from.
  globalThis: { structuredClone, ...(typeof document === 'undefined' && posting) },
  'Worker.prototype': posting,
  'MessagePort.prototype': posting,
  'BroadcastChannel.prototype': posting,
  'IDBObjectStore.prototype': each('put add', later(cloning((args) => args[0], 0.5, 20_000))),
  'Response.prototype': { json },
  'Number.prototype': { toLocaleString: formatting(600, 20_000) },
  'Date.prototype': each('toLocaleString toLocaleDateString toLocaleTimeString', formatting(1300, 85_000)),
  'Intl.NumberFormat.prototype': { formatToParts: intl(() => 2000) },
  'Intl.DateTimeFormat.prototype': { formatToParts: intl(() => 3000) },
  'Intl.RelativeTimeFormat.prototype': { format: intl(() => 1000) },
  'Intl.ListFormat.prototype': { format: intl(() => 1000) },
  'Intl.PluralRules.prototype': { select: intl(() => 600) },
  'Element.prototype': { ...found, insertAdjacentHTML: markup(1), animate: dom(23_000) },
  'Node.prototype': { cloneNode },
  'DOMParser.prototype': { parseFromString: markup(0) },
  'History.prototype': each('pushState replaceState', dom(70_000)),
  'BaseAudioContext.prototype': each('createGain createOscillator createBufferSource createPanner', dom(9000)),
  'Document.prototype': found,
  'DOMTokenList.prototype': each('add remove toggle replace', dom(300)),
  'Storage.prototype': { setItem: { ...dom(0), time: (_, __, args) => 4000 + sizeOf(args[1]) * 4 } },
};

export const FORMATTERS: Costs = {
  'Intl.NumberFormat.prototype': { format: intl(() => 600) },
  'Intl.DateTimeFormat.prototype': { format: intl(() => 1300) },
  'Intl.Collator.prototype': { compare: intl(() => 110) },
};

export const CLASSES: Costs = {
  Intl: {
    ...each(
      'NumberFormat Collator PluralRules RelativeTimeFormat ListFormat DisplayNames Segmenter',
      intl(() => 7000),
    ),
    DateTimeFormat: intl(() => 84_000),
  },
};

/** The properties of a style cannot be wrapped, so each use of the style stands for one write. */
export const READS: Costs = {
  'HTMLElement.prototype': { style: dom(450), ...each('offsetWidth offsetHeight offsetLeft offsetTop', dom(750)) },
  'SVGElement.prototype': { style: dom(450) },
  'Element.prototype': {
    ...each('clientWidth clientHeight scrollWidth scrollHeight', dom(750)),
    ...each('innerHTML outerHTML', { ...dom(0), time: (_, __, ___, text) => sizeOf(text) * 6 }),
  },
};

export const WRITES: Costs = {
  'Node.prototype': { textContent: dom(750), nodeValue: dom(300) },
  'Document.prototype': { cookie: dom(8500) },
  'CharacterData.prototype': { data: dom(300) },
  'HTMLElement.prototype': { innerText: dom(750) },
  'Element.prototype': { className: dom(300), ...each('innerHTML outerHTML', markup(0)) },
};
