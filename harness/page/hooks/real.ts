/** The browser's own clock and timers, taken before the virtual ones replace them. */
export const real = {
  now: performance.now.bind(performance),
  setTimeout: setTimeout.bind(globalThis),
  clearTimeout: clearTimeout.bind(globalThis),
  requestAnimationFrame: requestAnimationFrame.bind(globalThis),
};
