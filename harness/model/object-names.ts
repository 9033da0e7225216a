/** The name that a numbered series shares: `tree_12` and `tree_13` are both `tree_*`. */
export function seriesName(name: string): string {
  return name.replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+/gi, '*');
}

/** A name with nothing but numbers or an id in it does not say what the object is. */
export const isTellingName = (name: string) => /[^\s*_.,:#/-]/.test(seriesName(name));

export const ENGINE_NAMES = ['three.js', 'PixiJS', 'Babylon.js', 'PlayCanvas'] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];
