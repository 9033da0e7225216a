import { Color, DirectionalLight, Fog, HemisphereLight } from 'three';

const HAZE = 0xfbe3c8;

export function addDaylight(scene) {
  scene.background = new Color(HAZE);
  scene.fog = new Fog(HAZE, 27, 50);

  const sun = new DirectionalLight(0xffe2b8, 2.4);
  sun.position.set(-8, 12, 10);
  sun.castShadow = true;
  sun.shadow.mapSize.set(512, 512);
  sun.shadow.normalBias = 0.08;
  Object.assign(sun.shadow.camera, { left: -11, right: 11, top: 11, bottom: -11 });

  scene.add(sun, new HemisphereLight(0xd6ecff, 0x6b7f8c, 1.6));
}
