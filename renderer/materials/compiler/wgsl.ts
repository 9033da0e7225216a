import type { MasterDefinition } from '../graph.js';
import { LIMITS } from '../limits.js';
import { ATTRIBUTES, type Attribute, type Features } from './analysis.js';
import type { Ir } from './ir.js';
import { LIGHTING, OUTPUT } from './lighting-code.js';
import { surfaceStatements, wgslType } from './surface-code.js';

/** Group 0, as `SceneBindings` fills it. An object is its affine transform. */
const SCENE = `struct Light { place: vec4f, color: vec3f }
struct View { viewProjection: mat4x4f, eye: vec4f, ambient: vec3f, lightCount: u32, lights: array<Light, ${LIMITS.lights}> }
@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> object: mat4x3f;`;

const VARYINGS: Record<Attribute, { width: number; value: string }> = {
  position: { width: 3, value: 'world' },
  normal: { width: 3, value: 'cofactors * normal * handedness' },
  tangent: { width: 4, value: 'vec4f(model * vec4f(tangent.xyz, 0.0), tangent.w * handedness)' },
  uv: { width: 2, value: 'uv' },
  color: { width: 4, value: 'color' },
};

/** The inverse transpose up to a factor, which normalising removes, and a sign, which mirroring sets. */
const NORMAL_MATRIX = [
  'let cofactors = mat3x3f(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));',
  'let handedness = select(1.0, -1.0, dot(model[0], cofactors[0]) < 0.0);',
];

/** Within group 1, whose binding 0 holds the factors. */
export const textureBindings = (index: number) => ({ texture: 1 + 2 * index, sampler: 2 + 2 * index });

const block = (head: string, lines: readonly string[]) => [`${head} {`, ...lines.map((line) => `  ${line}`), '}'];
const located = (name: Attribute) =>
  `@location(${ATTRIBUTES.indexOf(name)}) ${name}: ${wgslType(VARYINGS[name].width)}`;

function materialGroup({ uniforms, textures }: Features): string[] {
  const fields = uniforms.map(({ name, width }) => `p_${name}: ${wgslType(width)},`);
  return [
    ...(fields.length > 0
      ? [...block('struct Material', fields), '@group(1) @binding(0) var<uniform> material: Material;']
      : []),
    ...textures.flatMap((name, index) => [
      `@group(1) @binding(${textureBindings(index).texture}) var t_${name}: texture_2d<f32>;`,
      `@group(1) @binding(${textureBindings(index).sampler}) var s_${name}: sampler;`,
    ]),
  ];
}

function vertexStage(varyings: readonly Attribute[]): string[] {
  const inputs = [...new Set(['position', ...varyings] as const)].map(located);
  const values = ['view.viewProjection * vec4f(world, 1.0)', ...varyings.map((name) => VARYINGS[name].value)];
  return [
    ...block('struct Varyings', ['@builtin(position) clip: vec4f,', ...varyings.map((name) => `${located(name)},`)]),
    ...block(`@vertex fn vertex(${inputs.join(', ')}) -> Varyings`, [
      'let model = object;',
      'let world = model * vec4f(position, 1.0);',
      ...(varyings.includes('normal') ? NORMAL_MATRIX : []),
      `return Varyings(${values.join(', ')});`,
    ]),
  ];
}

function litStatements(bendsNormal: boolean, doubleSided: boolean): string[] {
  const bent = [
    'let t = normalize(varyings.tangent.xyz);',
    'let n = normalize(mat3x3f(t, cross(up, t) * varyings.tangent.w, up) * normal);',
  ];
  const facing = doubleSided ? 'select(-n, n, isFront)' : 'n';
  return [
    'let up = normalize(varyings.normal);',
    ...(bendsNormal ? bent : ['let n = up;']),
    `let direct = shade(varyings.position, ${facing}, baseColor, saturate(metallic), roughness);`,
    'return finish(direct + view.ambient * baseColor * occlusion + emissive);',
  ];
}

/** The shader module of one permutation, with the entry points `vertex` and `fragment`. */
export function writeWgsl(ir: Ir, features: Features, { shading, doubleSided = false }: MasterDefinition): string {
  const isLit = shading === 'standard';
  const facing = isLit && doubleSided ? ', @builtin(front_facing) isFront: bool' : '';
  return [
    SCENE,
    ...materialGroup(features),
    ...vertexStage(isLit ? ['position', 'normal', ...features.varyings] : features.varyings),
    ...(isLit ? [LIGHTING] : []),
    OUTPUT,
    ...block(`@fragment fn fragment(varyings: Varyings${facing}) -> @location(0) vec4f`, [
      ...surfaceStatements(ir),
      ...(isLit
        ? litStatements(features.varyings.includes('tangent'), doubleSided)
        : ['return finish(baseColor + emissive);']),
    ]),
    '',
  ].join('\n');
}
