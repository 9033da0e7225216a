import { AnimationMixer, Group, Mesh, type Object3D } from 'three';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Copy, Fleet } from './fleet.js';

function meshesOf(model: Object3D): Mesh[] {
  return model.getObjectsByProperty('isMesh', true).filter((object) => object instanceof Mesh);
}

/** The control: each copy is a deep clone of the loaded scene, geometry included, and each mesh is a draw. */
export async function createClonedFleet(file: ArrayBuffer, loader: GLTFLoader): Promise<Fleet> {
  const { scene, animations } = await loader.parseAsync(file, '');
  const root = new Group();
  const mixers = new Map<Copy, AnimationMixer>();
  return {
    root,
    spawn(phase) {
      const model = scene.clone();
      for (const mesh of meshesOf(model)) mesh.geometry = mesh.geometry.clone();
      const mixer = new AnimationMixer(model);
      for (const clip of animations) mixer.clipAction(clip).play().time = phase;
      const copy = {
        root: model,
        remove() {
          mixers.delete(copy);
          for (const { geometry } of meshesOf(model.removeFromParent())) geometry.dispose();
        },
      };
      root.add(model);
      mixers.set(copy, mixer);
      return copy;
    },
    update(seconds) {
      for (const mixer of mixers.values()) mixer.update(seconds);
    },
    dispose() {
      for (const copy of mixers.keys()) copy.remove();
      for (const material of meshesOf(scene).flatMap((mesh) => mesh.material)) material.dispose();
    },
  };
}
