/** WebGL 2's constants, which serve WebGL 1 and its extensions too. */
export const GL = WebGL2RenderingContext;
