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
    const { isTrusted, screenX, screenY, clientX, clientY, buttons } = event as MouseEvent;
    if (!isTrusted) return;
    // A full browser's page does not begin in the screen's corner, as a headless shell's does.
    const isInCorner = (screenX === 0 && screenY === 0) || (window === top && clientX === 0 && clientY === 0);
    if (isInCorner && buttons === 0) event.stopImmediatePropagation();
    else moved.abort();
  };
  for (const type of EVENTS) addEventListener(type, onEvent, { capture: true, signal: moved.signal });
}
