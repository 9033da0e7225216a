/** What this page does that the first counting rules got wrong, so that an older baseline may disagree for no edit. */
export const corrections = new Set<string>();
