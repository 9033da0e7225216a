import type { Object3D } from 'three';
import type { GltfDocument } from './document.js';

const TAG = 'framegateNode';

/**
 * Writes each node's index into its extras, which three copies to `userData`. Names may repeat or be missing, and the
 * parser's `associations` lose nodes in a file of several scenes.
 */
export function tagNodes({ nodes = [] }: GltfDocument): void {
  nodes.forEach((node, at) => {
    node.extras = { ...(typeof node.extras === 'object' ? node.extras : {}), [TAG]: at };
  });
}

/** Undefined for an object that three added: one primitive of several, or a light's target. */
export function nodeOf(object: Object3D): number | undefined {
  return object.userData[TAG];
}

export function untagged({ userData }: Object3D): Object3D['userData'] | undefined {
  const fields = Object.entries(userData).filter(([name]) => name !== TAG);
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}
