import { patch } from '../../../../page/hooks/patch.js';

const urls = new WeakMap<object, string>();

/** Without a query, which may hold a secret, and without a port, which differs from load to load. */
function shorten(address: string): string | undefined {
  if (!/^https?:/.test(address)) return undefined;
  const { origin, hostname, pathname } = new URL(address);
  return `${origin === globalThis.origin ? '' : hostname}${pathname}`;
}

/** Where an image, a video, or a bitmap that was made from a response, came from. */
export function urlOf(source: object): string | undefined {
  return urls.get(source) ?? shorten(String(Reflect.get(source, 'currentSrc')));
}

/** A bitmap does not know its URL, so that is handed on from the response to the blob, and from there to the bitmap. */
export function followImageUrls(): void {
  const handOn = (where: string, method: string, find: (self: unknown, first: unknown) => string | undefined) =>
    patch<unknown, unknown[], Promise<object>>(
      where,
      method,
      (original) =>
        function (...args) {
          const made = original.apply(this, args);
          const url = find(this, args[0]);
          // The page's own handler reports a failure.
          if (url) made.then((result) => urls.set(result, url)).catch(() => {});
          return made;
        },
    );
  handOn('Response.prototype', 'blob', (response) => shorten((response as Response).url));
  handOn('globalThis', 'createImageBitmap', (_, source) => urlOf(Object(source)));
}
