const EVENTS = [
  'pointerrawupdate',
  ...['pointer', 'mouse'].flatMap((device) => ['over', 'enter', 'move', 'out', 'leave'].map((kind) => device + kind)),
];

/**
 * Headless Chromium has a pointer of its own in the screen's corner, and tells a page so at a moment that the real
 * clock picks. The page hears nothing of it, until an action has moved it.
 */
export function hideIdlePointer(): void {
  if (typeof document === 'undefined') return;
  const moved = new AbortController();
  const onEvent = (event: Event) => {
    const { isTrusted, screenX, screenY, buttons } = event as MouseEvent;
    if (!isTrusted) return;
    if (screenX === 0 && screenY === 0 && buttons === 0) event.stopImmediatePropagation();
    else moved.abort();
  };
  for (const type of EVENTS) addEventListener(type, onEvent, { capture: true, signal: moved.signal });
}
