export const AMOUNTS = ['fragments', 'shaderOps', 'copyBytes', 'bytesAllocated'] as const;
export type Amount = (typeof AMOUNTS)[number];
