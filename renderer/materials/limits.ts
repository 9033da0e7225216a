export const LIMITS = {
  /** Per graph as written, and per master once its functions are inlined. */
  nodes: 10_000,
  functions: 128,
  parameters: 256,
  /** WebGPU guarantees 16 textures and 16 samplers per shader stage. */
  textures: 16,
  /** `cost()` compiles every combination. */
  switches: 8,
  lights: 16,
  /** The largest power of two that a 32-bit float holds. */
  magnitude: 2 ** 127,
} as const;
