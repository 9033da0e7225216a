import { Mesh, PlaneGeometry } from 'three';
import { paint } from './shapes.js';

export function waveHeight({ x, z }, seconds) {
  return 0.16 * Math.sin(1.1 * x + seconds) + 0.14 * Math.sin(0.7 * x + 1.6 * z - 1.3 * seconds);
}

export function createSea() {
  const sea = new Mesh(new PlaneGeometry(90, 90, 32, 32).rotateX(-Math.PI / 2), paint(0x2f9ab8));
  sea.name = 'sea';
  sea.receiveShadow = true;
  return sea;
}

const point = { x: 0, z: 0 };

export function moveWaves(sea, seconds) {
  const { position } = sea.geometry.attributes;
  const { array } = position;
  for (let i = 0; i < array.length; i += 3) {
    point.x = array[i];
    point.z = array[i + 2];
    array[i + 1] = waveHeight(point, seconds);
  }
  position.needsUpdate = true;
}
