export type { Batcher, BatcherHost, Color } from './batcher.js';
export { Geometry, type GeometryData } from './geometry.js';
export type { MeshDrawer } from './mesh-batcher.js';
export type { Mesh, MeshView } from './mesh-program.js';
export { PostEffect } from './post-effect.js';
export type { Quad } from './quad-batcher.js';
export { RenderTarget } from './render-target.js';
export { Renderer, type RendererOptions } from './renderer.js';
export { Texture, type TextureOptions } from './texture.js';
