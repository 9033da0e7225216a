import type { Instrumenter, ShaderRequest } from './model/protocol.js';

/** Each is loaded when first needed, since a parser is large and a cached shader needs none. */
export const INSTRUMENTERS: Record<ShaderRequest['language'], () => Promise<Instrumenter>> = {
  glsl: async () => (await import('./glsl/instrument.js')).instrumentGlsl,
  wgsl: async () => (await import('./wgsl/instrument.js')).instrumentWgsl,
};
