import { ConeGeometry, CylinderGeometry, Group } from 'three';
import { waveHeight } from './sea.js';
import { solid } from './shapes.js';

const HULLS = [0xd9453a, 0xf2a93b, 0x39424e, 0xd9453a, 0xf2a93b];

function createBoat(color) {
  const hull = new CylinderGeometry(0.4, 0.24, 0.4, 6).scale(1, 1, 2.4);
  const canvas = new ConeGeometry(0.65, 1.7, 4).scale(0.12, 1, 1);
  return new Group().add(solid(hull, color, 0.15), solid(canvas, 0xffffff, 1.3));
}

export function createBoats() {
  const boats = new Group();
  boats.name = 'boats';
  return boats.add(...HULLS.map(createBoat));
}

export function sail(boats, seconds) {
  boats.children.forEach((boat, index) => {
    const angle = 0.1 * seconds + (2 * Math.PI * index) / HULLS.length;
    boat.position.setFromCylindricalCoords(8 + (index % 2), angle, 0);
    boat.position.y = waveHeight(boat.position, seconds);
    boat.rotation.set(0, angle + Math.PI / 2, 0.1 * Math.sin(seconds + index));
  });
}
