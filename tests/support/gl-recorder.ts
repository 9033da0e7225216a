/** Logs every call on one real context. */
export function record(gl) {
  const calls = [];
  const alive = new Set();
  for (const name of Object.keys(WebGL2RenderingContext.prototype)) {
    if (typeof gl[name] !== 'function') continue;
    const real = gl[name].bind(gl);
    gl[name] = (...args) => {
      const result = real(...args);
      calls.push({ name, args });
      if (name.startsWith('create') && result) alive.add(result);
      if (name.startsWith('delete')) alive.delete(args[0]);
      return result;
    };
  }
  return {
    /** The objects made and not yet deleted. */
    alive,
    /** The calls that `work` makes. */
    during(work) {
      calls.length = 0;
      work();
      return calls.splice(0);
    },
  };
}

export const names = (calls, pattern = /./) => calls.map(({ name }) => name).filter((name) => pattern.test(name));

/** The pixel at `x` and `y` from the top left: a name for the colours that tests draw, otherwise its four bytes. */
export function pixelAt(gl, x, y) {
  const bytes = new Uint8Array(4);
  gl.readPixels(x, gl.drawingBufferHeight - 1 - y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  const known = Object.entries(COLORS).find(([, color]) => color.every((part, at) => part * 255 === bytes[at]));
  return known?.[0] ?? [...bytes];
}

export const COLORS = {
  black: [0, 0, 0, 1],
  red: [1, 0, 0, 1],
  green: [0, 1, 0, 1],
  blue: [0, 0, 1, 1],
  white: [1, 1, 1, 1],
};

/** Its buffers survive compositing, so that the browser never clears depth in the renderer's place. */
export function createContext(attributes = {}) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 16 });
  return canvas.getContext('webgl2', { antialias: false, preserveDrawingBuffer: true, ...attributes });
}

export function messageOf(work) {
  try {
    work();
    return 'nothing was thrown';
  } catch (error) {
    return error.message;
  }
}

/** Loses or restores a context, and resolves in a task after its event. */
export function contextEvent(gl, type, cause) {
  return new Promise((resolve) => {
    gl.canvas.addEventListener(type, () => setTimeout(resolve), { once: true });
    cause();
  });
}
