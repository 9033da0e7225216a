import { PerspectiveCamera, Raycaster, Scene, Vector2, WebGLRenderer } from 'three';
import { createBoats, sail } from './boats.js';
import { addDaylight } from './daylight.js';
import { createIsland } from './island.js';
import { createSea, moveWaves } from './sea.js';

const renderer = new WebGLRenderer();
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const scene = new Scene();
const sea = createSea();
const boats = createBoats();
scene.add(sea, boats, createIsland());
addDaylight(scene);

const camera = new PerspectiveCamera(35, 1, 1, 100);
camera.position.set(14, 9, 20);
camera.lookAt(0, 1.2, 0);

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

const pointer = new Vector2();
const raycaster = new Raycaster();
addEventListener('pointermove', ({ x, y }) => pointer.set((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight));

function hover() {
  raycaster.setFromCamera(pointer, camera);
  const hits = raycaster.intersectObject(boats);
  renderer.domElement.style.cursor = hits.length > 0 ? 'pointer' : '';
}

renderer.setAnimationLoop((time) => {
  moveWaves(sea, time / 1000);
  sail(boats, time / 1000);
  hover();
  renderer.render(scene, camera);
});
