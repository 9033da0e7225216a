import { defineMaster, type Master, type MasterDefinition } from '../../renderer/materials/index.js';

/** The control: an instance's fixed values become constants in a shader of its own. The rest stay uniforms. */
export function bakedMaster(definition: MasterDefinition, fixed: Record<string, number | number[]>): Master {
  const parameters = Object.entries(definition.parameters ?? {}).filter(([name]) => !(name in fixed));
  const constants = Object.entries(fixed).map(([id, value]) => ({ id, op: 'constant', value }) as const);
  return defineMaster({
    ...definition,
    parameters: Object.fromEntries(parameters),
    nodes: [...constants, ...definition.nodes],
  });
}
