/** Points that each turn this far from the one before spread evenly, like a sunflower's seeds. */
export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
