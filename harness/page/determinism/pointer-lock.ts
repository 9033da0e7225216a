// Under a real lock, headless Chromium sends itself mouse moves without end, which starves the page of its thread.
import { patch, patchGetter } from '../hooks/patch.js';
import { dispatchAgain, type OrderedDelivery } from '../settling/ordered-delivery.js';

const MOUSE_EVENTS =
  'pointerdown pointermove pointerup mousedown mousemove mouseup click dblclick auxclick wheel'.split(' ');

/** Gives the page a pointer lock that the browser does not know of. */
export function installPointerLock(delivery: OrderedDelivery): void {
  if (typeof document === 'undefined') return;
  let locked: Element | null = null;
  const change = (element: Element | null) =>
    new Promise<void>((resolve) =>
      delivery.expect()(() => {
        const hasChanged = element !== locked;
        locked = element;
        resolve();
        if (hasChanged) document.dispatchEvent(new Event('pointerlockchange', { bubbles: true }));
      }),
    );
  const onMouse = (event: Event) => {
    if (!locked || !event.isTrusted || event.target === locked) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    dispatchAgain(locked, event);
  };
  const onKey = ({ key }: KeyboardEvent) => key === 'Escape' && locked && void change(null);

  patch<Element, unknown[], Promise<void>>(
    'Element.prototype',
    'requestPointerLock',
    (request) =>
      function (...args) {
        // The browser refuses these, in its own words.
        if (!this.isConnected || !navigator.userActivation.hasBeenActive) return request.apply(this, args);
        for (const type of MOUSE_EVENTS) addEventListener(type, onMouse, { capture: true, passive: false });
        addEventListener('keydown', onKey, { capture: true });
        return change(this);
      },
  );
  patch('Document.prototype', 'exitPointerLock', () => () => void change(null));
  patchGetter('Document.prototype', 'pointerLockElement', () => locked);
}
