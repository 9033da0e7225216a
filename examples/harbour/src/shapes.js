import { Mesh, MeshLambertMaterial } from 'three';

export const paint = (color) => new MeshLambertMaterial({ color, flatShading: true });

/** A painted solid that casts and takes shadows, with its centre at height `y`. */
export function solid(geometry, color, y = 0) {
  const mesh = new Mesh(geometry, paint(color));
  mesh.position.y = y;
  mesh.castShadow = true;
  mesh.receiveShadow = true;
  return mesh;
}
