import type { Scene as HarnessScene, ScenarioContext } from 'framegate';
import { Color, Group, MathUtils, Mesh, PerspectiveCamera, Scene } from 'three/webgpu';
import { type Backend, createRenderer } from './backend.js';
import { createColourMaps, createSplatGeometry, createSplatTexture } from './splat-data.js';
import { SPLAT_MATERIALS, type SplatMaterial, type Variant } from './splat-materials.js';
import type { SplatValues } from './splat-shader.js';

/** three draws the scene into a linear target, then copies that to the canvas with one more build and one more draw. */
export const OUTPUT_PASS = 1;
/** What the renderer holds for itself, chiefly for that pass. */
export const RENDERER_OBJECTS = { webgpu: 6, webgl2: 10 };

interface Part extends SplatMaterial {
  mesh: Mesh;
  values: SplatValues;
}

export interface Galaxy extends Required<HarnessScene> {
  /** Makes parts, each with a new material and data texture, until there are this many. */
  growTo(count: number): void;
}

/** A turning spiral with room for `capacity` clouds of splats. They shrink as it grows, so the fill stays level. */
export async function createGalaxy(
  { canvas, params, random }: ScenarioContext<{ variant: Variant; backend: Backend }>,
  capacity: number,
): Promise<Galaxy> {
  const renderer = await createRenderer(canvas, params.backend);
  const camera = new PerspectiveCamera(40, canvas.width / canvas.height, 0.1, 10);
  camera.position.set(0, -1.5, 2.9);
  camera.lookAt(0, -0.08, 0);
  const disc = new Group();
  const scene = new Scene().add(disc);
  scene.background = new Color(0x070914);

  const geometry = createSplatGeometry();
  const colourMaps = createColourMaps();
  const size = 0.95 / capacity ** 0.45;
  const parts: Part[] = [];

  function createPart(values: SplatValues): Part {
    const splatMaterial = SPLAT_MATERIALS[params.variant](values);
    const mesh = new Mesh(geometry, splatMaterial.material);
    mesh.name = 'splat cloud';
    // The vertex shader places the splats, so the geometry's bounds say nothing.
    mesh.frustumCulled = false;
    return { ...splatMaterial, mesh, values };
  }

  function addPart(index: number): void {
    const arm = index % colourMaps.length;
    const colourMap = colourMaps[arm];
    if (!colourMap) throw new Error(`Arm ${arm} has no colour map.`);
    const part = createPart({
      splats: createSplatTexture(random),
      colourMap,
      tint: new Color().setHSL(random(), 0.6, 0.92),
      radius: size * MathUtils.lerp(0.6, 1, random()),
      twist: random() * 6,
    });
    const distance = ((index + 1) / capacity) ** 0.7;
    const angle = (arm / colourMaps.length) * Math.PI * 2 + distance * 3.6 + (random() - 0.5) * 0.5;
    part.mesh.position.set(Math.cos(angle) * distance, Math.sin(angle) * distance, (random() - 0.5) * 0.12);
    part.mesh.scale.setScalar(size);
    disc.add(part.mesh);
    parts.push(part);
  }

  function animate(seconds: number): void {
    disc.rotation.z = -seconds * 0.6;
    for (const part of parts) part.setTwist(part.values.twist + seconds * 2);
  }

  let taskSeconds = 0;
  return {
    growTo(count) {
      while (parts.length < count) addPart(parts.length);
    },
    frame(index) {
      animate(index / 60);
      renderer.render(scene, camera);
    },
    tasks: {
      /** All that a new material costs before its first draw: nodes, cache key, build and bindings. Nothing is drawn. */
      async 'new-material'() {
        const [model] = parts;
        if (!model) throw new Error('The galaxy has no part to copy.');
        const { mesh, material } = createPart(model.values);
        await renderer.compileAsync(mesh, camera, scene);
        material.dispose();
      },
      'set-uniforms'() {
        taskSeconds += 1 / 60;
        animate(taskSeconds);
      },
    },
    // The renderer stays until the next set-up: see `createRenderer`.
    dispose() {
      for (const { material, values } of parts) {
        material.dispose();
        values.splats.dispose();
      }
      for (const resource of [geometry, ...colourMaps]) resource.dispose();
    },
  };
}
