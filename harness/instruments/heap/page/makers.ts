// Hooks on the ways in which a page comes by blobs, sounds, bitmaps and large buffers.
import { observation } from '../../../page/hooks/observation.js';
import { after, patch, patchConstructor, patchGetter } from '../../../page/hooks/patch.js';
import { TYPED_ARRAYS } from '../../../page/hooks/typed-arrays.js';
import type { Kind, Ledger } from './ledger.js';

type Note = (made: unknown, stack: number) => void;
type Sized = { width: number; height: number };

export const PIXEL_BYTES = 4;
/** A message is searched this far for blobs and bitmaps. */
const SEARCH = { depth: 2, values: 32 };
const { Blob: RealBlob, File: RealFile, AudioBuffer: RealAudioBuffer } = globalThis;
const { ImageBitmap: RealBitmap, ArrayBuffer: RealArrayBuffer } = globalThis;

const blobKind = (className: string): Kind<Blob> => ({ part: 'blobs', className, bytesOf: ({ size }) => size });
const [BLOB, FILE] = [blobKind('Blob'), blobKind('File')];
const pixelKind = (className: string): Kind<Sized> => ({
  part: 'external',
  className,
  bytesOf: ({ width, height }) => width * height * PIXEL_BYTES,
});
const [BITMAP, CANVAS, OFFSCREEN] = [pixelKind('ImageBitmap'), pixelKind('<canvas>'), pixelKind('OffscreenCanvas')];
const BUFFER: Kind<ArrayBuffer> = { part: 'buffers', className: 'ArrayBuffer', bytesOf: (each) => each.byteLength };
const LARGE_BUFFER = 32_768;

export function onNew(ledger: Ledger, path: string, note: Note): void {
  patchConstructor(path, (make, args) => {
    const made = make(args);
    note(made, ledger.origin());
    return made;
  });
}

function onResolved(ledger: Ledger, holder: string, name: string, note: Note): void {
  patch<unknown, unknown[], Promise<unknown>>(
    holder,
    name,
    (original) =>
      function (...args) {
        const stack = ledger.origin();
        return original.apply(this, args).then((made) => {
          note(made, stack);
          return made;
        });
      },
  );
}

/** Returns the blobs that live object URLs hold, and the URLs of other realms that this one has revoked. */
export function watchBlobs(ledger: Ledger): { urls: Map<string, Blob>; revoked: Set<string> } {
  const note = (made: unknown, stack: number, path?: string) => {
    if (made instanceof RealBlob) ledger.add(made, made instanceof RealFile ? FILE : BLOB, stack, path);
  };
  const search = (value: unknown, depth: number) => {
    if (typeof value !== 'object' || value === null) return;
    if (value instanceof RealBlob) note(value, ledger.here());
    if (value instanceof RealBitmap) ledger.add(value, BITMAP);
    if (depth === SEARCH.depth || !(Array.isArray(value) || value.constructor === Object)) return;
    const values = Array.isArray(value) ? value : Object.values(value);
    for (const each of values.slice(0, SEARCH.values)) search(each, depth + 1);
  };
  for (const name of ['Blob', 'File']) onNew(ledger, name, note);
  onResolved(ledger, 'Response.prototype', 'blob', note);
  onResolved(ledger, 'OffscreenCanvas.prototype', 'convertToBlob', note);
  patch<unknown, [BlobCallback, ...unknown[]], void>(
    'HTMLCanvasElement.prototype',
    'toBlob',
    (toBlob) =>
      function (callback, ...rest) {
        const stack = ledger.here();
        const noting: BlobCallback = (blob) => [note(blob, stack), callback(blob)];
        toBlob.call(this, typeof callback === 'function' ? noting : callback, ...rest);
      },
  );
  for (const [holder, name] of [
    ['XMLHttpRequest', 'response'],
    ['BlobEvent', 'data'],
  ] as const) {
    patchGetter(`${holder}.prototype`, name, (_, value) => {
      note(value, ledger.here());
      return value;
    });
  }
  // Only at its first reading is a message as the browser made it, with no getter or proxy of the page's in it.
  const read = new WeakSet<object>();
  patchGetter('MessageEvent.prototype', 'data', (event: MessageEvent, value) => {
    if (ledger.isWatching || (event.isTrusted && !read.has(event))) search(value, 0);
    read.add(event);
    return value;
  });

  const [urls, revoked] = [new Map<string, Blob>(), new Set<string>()];
  after('URL', 'createObjectURL', (_, url: string, blob) => {
    if (!(blob instanceof RealBlob)) return;
    urls.set(url, blob);
    note(blob, ledger.here(), 'an object URL');
  });
  after('URL', 'revokeObjectURL', (_self, _result, url) => {
    if (typeof url === 'string' && !urls.delete(url)) revoked.add(url);
  });
  return { urls, revoked };
}

export function watchSounds(ledger: Ledger): void {
  // A channel that script has been given is an array buffer, and is weighed as one.
  const given = new WeakMap<AudioBuffer, Set<unknown>>();
  after('AudioBuffer.prototype', 'getChannelData', (sound: AudioBuffer, _, channel) => {
    given.set(sound, (given.get(sound) ?? new Set()).add(channel));
  });
  const kind: Kind<AudioBuffer> = {
    part: 'media',
    className: 'AudioBuffer',
    bytesOf: (sound) => 4 * sound.length * (sound.numberOfChannels - (given.get(sound)?.size ?? 0)),
  };
  const note: Note = (made, stack) => made instanceof RealAudioBuffer && ledger.add(made, kind, stack);
  onNew(ledger, 'AudioBuffer', note);
  after('BaseAudioContext.prototype', 'createBuffer', (_, made) => note(made, ledger.origin()));
  onResolved(ledger, 'BaseAudioContext.prototype', 'decodeAudioData', note);
  onResolved(ledger, 'OfflineAudioContext.prototype', 'startRendering', note);
}

/** A 2D canvas is one too. */
export function watchBitmaps(ledger: Ledger): void {
  onResolved(ledger, 'globalThis', 'createImageBitmap', (made, stack) => ledger.add(made as Sized, BITMAP, stack));
  after('OffscreenCanvas.prototype', 'transferToImageBitmap', (_, made: Sized) => ledger.add(made, BITMAP));
  for (const [name, kind] of [
    ['HTMLCanvasElement', CANVAS],
    ['OffscreenCanvas', OFFSCREEN],
  ] as const) {
    after(`${name}.prototype`, 'getContext', (canvas: Sized, context, type) => {
      if (context && type === '2d' && !observation.paused && !ledger.stackOf(canvas, kind))
        ledger.add(canvas, kind, ledger.origin());
    });
  }
}

/** V8 knows their sizes, and they leak by their number, so it is enough to note those made while a leak is named. */
export function watchCanvases(ledger: Ledger): void {
  after('OffscreenCanvas.prototype', 'getContext', (canvas: Sized) => ledger.add(canvas, OFFSCREEN));
  after('HTMLCanvasElement.prototype', 'getContext', (canvas: Sized) => ledger.add(canvas, CANVAS));
}

/** V8 knows their sizes too, so the large ones are noted only to be named. */
export function watchBuffers(ledger: Ledger): void {
  const note = (buffer: ArrayBuffer, stack: () => number) => {
    if (buffer.byteLength >= LARGE_BUFFER && !ledger.stackOf(buffer, BUFFER)) ledger.add(buffer, BUFFER, stack());
  };
  for (const name of ['ArrayBuffer', ...TYPED_ARRAYS]) {
    patchConstructor<ArrayBuffer | ArrayBufferView>(name, (make, args) => {
      const made = make(args);
      // Asking a small array for its buffer would move its elements out of the heap.
      if (made.byteLength < LARGE_BUFFER || args[0] instanceof RealArrayBuffer) return made;
      const buffer = 'buffer' in made ? made.buffer : made;
      if (buffer instanceof RealArrayBuffer) note(buffer, () => ledger.origin());
      return made;
    });
  }
  onResolved(ledger, 'Response.prototype', 'arrayBuffer', (made, stack) => note(made as ArrayBuffer, () => stack));
}
