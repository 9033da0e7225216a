import type { Instrumenter, ShaderRequest } from './model/protocol.js';

/** Each is loaded when first needed, since a parser is large and a cached shader needs none. */
export const INSTRUMENTERS: Partial<Record<ShaderRequest['language'], () => Promise<Instrumenter>>> = {
  wgsl: async () => (await import('./wgsl/instrument.js')).instrumentWgsl,
};
