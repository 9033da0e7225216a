import {
  attribute,
  cameraProjectionMatrix,
  cos,
  exp,
  ivec2,
  modelViewMatrix,
  positionGeometry,
  sin,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { Color, Node, Texture, TextureNode } from 'three/webgpu';
import type { NodeSlots } from '../../renderer/shared-graph/index.js';

export interface SplatValues {
  /** One texel a splat: its centre, and its intensity from 0 to 1. */
  splats: Texture;
  colourMap: Texture;
  tint: Color;
  radius: number;
  /** How far the cloud has turned, in radians at its core. */
  twist: number;
}

export interface SplatNodes {
  splats: TextureNode;
  colourMap: TextureNode;
  tint: Node<'color'>;
  radius: Node<'float'>;
  twist: Node<'float'>;
}

export const SPLAT_SETTINGS = { transparent: true, depthWrite: false };

/** Gaussian splats that face the camera. Both variants run this; they differ only in whose nodes it gets. */
export function shadeSplats(material: NodeSlots, { splats, colourMap, tint, radius, twist }: SplatNodes): void {
  const splat = splats.load(ivec2(attribute<'float'>('splat', 'float').toInt(), 0));
  const angle = twist.mul(splat.w.add(0.5));
  const turned = vec3(
    splat.x.mul(cos(angle)).sub(splat.y.mul(sin(angle))),
    splat.x.mul(sin(angle)).add(splat.y.mul(cos(angle))),
    splat.z,
  );
  const corner = positionGeometry.xy;
  const centre = modelViewMatrix.mul(vec4(turned, 1));
  const extent = radius.mul(splat.w.mul(0.7).add(0.3));
  material.vertexNode = cameraProjectionMatrix.mul(centre.add(vec4(corner.mul(extent), 0, 0)));

  const density = exp(corner.dot(corner).mul(-4)).sub(0.02).max(0);
  const colour = colourMap.sample(vec2(varying(splat.w).mul(density.mul(0.6).add(0.4)), 0.5));
  material.colorNode = vec4(colour.rgb.mul(tint), density);
}
