import { ConeGeometry, CylinderGeometry, Group, InstancedMesh, Object3D } from 'three';
import { paint, solid } from './shapes.js';

const GROUND = 1;

function createLighthouse() {
  const lighthouse = new Group();
  for (let storey = 0; storey < 4; storey++) {
    const radius = 0.8 - 0.08 * storey;
    const wall = new CylinderGeometry(radius - 0.08, radius, 1, 10);
    lighthouse.add(solid(wall, storey % 2 ? 0xd9453a : 0xfaf6ee, storey + 0.5));
  }
  lighthouse.add(
    solid(new CylinderGeometry(0.72, 0.72, 0.12, 10), 0x39424e, 4.06),
    solid(new CylinderGeometry(0.36, 0.36, 0.6, 10), 0xffdd66, 4.4),
    solid(new ConeGeometry(0.58, 0.6, 10), 0x39424e, 5),
  );
  lighthouse.name = 'lighthouse';
  lighthouse.position.set(1.9, GROUND, 0.6);
  return lighthouse;
}

function createPines(count) {
  const pines = new InstancedMesh(new ConeGeometry(0.45, 1.6, 6).translate(0, 0.8, 0), paint(0x2e7d55), count);
  const pine = new Object3D();
  for (let i = 0; i < count; i++) {
    pine.position.setFromCylindricalCoords(0.6 * Math.sqrt(i), 2.4 * i, GROUND);
    pine.position.x -= 1.3;
    pine.scale.setScalar(1.15 + 0.3 * Math.sin(5 * i) - i / 50);
    pine.updateMatrix();
    pines.setMatrixAt(i, pine.matrix);
  }
  pines.name = 'pines';
  pines.castShadow = true;
  return pines;
}

export function createIsland() {
  const beach = solid(new CylinderGeometry(4.8, 6.2, 0.9, 11), 0xf0d9a0);
  beach.name = 'beach';
  const meadow = solid(new CylinderGeometry(4, 4.5, 0.6, 9), 0x86b85c, GROUND - 0.3);
  meadow.name = 'meadow';
  return new Group().add(beach, meadow, createLighthouse(), createPines(16));
}
