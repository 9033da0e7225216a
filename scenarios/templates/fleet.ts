import type { Object3D } from 'three';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { loadGltf, TemplateLibrary } from '../../renderer/templates/index.js';

export interface Copy {
  root: Object3D;
  remove(): void;
}

/** Many animated copies of one model. */
export interface Fleet {
  root: Object3D;
  /** A new copy under `root`, this many seconds into its animation. */
  spawn(phase: number): Copy;
  update(seconds: number): void;
  dispose(): void;
}

export async function createInstancedFleet(file: ArrayBuffer, loader: GLTFLoader): Promise<Fleet> {
  const library = new TemplateLibrary();
  const { template } = await loadGltf(library, file, { loader });
  return {
    root: library.root,
    spawn(time) {
      const instance = library.instantiate(template);
      instance.play('breeze', { time });
      return instance;
    },
    update: (seconds) => library.update(seconds),
    dispose: () => library.dispose(),
  };
}
