import type { MasterDefinition, Parameter } from '../graph.js';
import type { Ir } from './ir.js';

/** Vertex attributes, in the order of their shader locations. */
export const ATTRIBUTES = ['position', 'normal', 'tangent', 'uv', 'color'] as const;
export type Attribute = (typeof ATTRIBUTES)[number];

export interface Uniform {
  name: string;
  width: number;
  /** In floats from the start of the block. */
  offset: number;
}

export interface Features {
  /** What a mesh must have. */
  attributes: readonly Attribute[];
  /** What the fragment stage reads from the vertex stage, beyond a standard surface's position and normal. */
  varyings: readonly ('tangent' | 'uv' | 'color')[];
  uniforms: readonly Uniform[];
  uniformBytes: number;
  textures: readonly string[];
  /** Instructions that compute something, as opposed to constants, parameters and attributes. */
  operations: number;
  textureSamples: number;
}

/** The names of the parameters of one type that still affect the surface. */
export function liveParameters(ir: Ir, { parameters }: MasterDefinition, type: Parameter['type']): string[] {
  return ir.instructions.flatMap((each) =>
    each.op === 'parameter' && parameters?.[each.name]?.type === type ? [each.name] : [],
  );
}

/** Lays the factors out by WGSL's rules, widest first so that little is padding. */
function layOutUniforms(ir: Ir): Pick<Features, 'uniforms' | 'uniformBytes'> {
  const factors = ir.instructions.flatMap((each) => (each.op === 'parameter' && each.width > 0 ? [each] : []));
  let end = 0;
  const uniforms = factors
    .toSorted((a, b) => b.width - a.width)
    .map(({ name, width }) => {
      const alignment = width === 3 ? 4 : width;
      const offset = Math.ceil(end / alignment) * alignment;
      end = offset + width;
      return { name, width, offset };
    });
  return { uniforms, uniformBytes: Math.ceil(end / 4) * 16 };
}

/** What one permutation needs from meshes and instances, and what it costs. */
export function analyse(ir: Ir, definition: MasterDefinition): Features {
  const count = (op: string) => ir.instructions.filter((each) => each.op === op).length;
  const normal = ir.outputs.get('normal');
  const bendsNormal = normal !== undefined && !(normal.op === 'constant' && normal.value.join() === '0,0,1');
  const reads = { tangent: bendsNormal, uv: count('uv') > 0, color: count('vertexColor') > 0 };
  const varyings = (['tangent', 'uv', 'color'] as const).filter((name) => reads[name]);
  const base = definition.shading === 'standard' ? ['position', 'normal', 'tangent', 'uv'] : ['position'];
  return {
    attributes: ATTRIBUTES.filter((name) => [...base, ...varyings].includes(name)),
    varyings,
    ...layOutUniforms(ir),
    textures: liveParameters(ir, definition, 'texture'),
    operations: ir.instructions.filter(({ args }) => args.length > 0).length,
    textureSamples: count('sample'),
  };
}
