import { Compilation, type Program } from './compiler/program.js';
import { type MasterDefinition, parseDefinition } from './graph.js';
import { MaterialError } from './material-error.js';
import {
  assign,
  defaultValues,
  type Overrides,
  overridden,
  type ParameterValue,
  parameterOf,
  refuseValue,
  type Values,
} from './parameter-values.js';

/** What the renderer and `cost` read from a material, kept out of the public surface. */
export interface MaterialState {
  definition: MasterDefinition;
  compilation: Compilation;
  program: Program;
  values: Values;
  /** Rises with each `set`, so that any number of renderers can tell that they are behind. */
  revision: number;
}

const states = new WeakMap<Material, MaterialState>();

export function stateOf(material: Material): MaterialState {
  const state = states.get(material);
  if (!state) throw new MaterialError('Expected a master or an instance. Make one with defineMaster or loadMaster.');
  return state;
}

/** A master with a value for each of its parameters: a master itself, with its defaults, or an instance. */
export class Material {
  constructor(definition: MasterDefinition, compilation: Compilation, values: Values) {
    const program = compilation.program((name) => values.switches.get(name) === true);
    states.set(this, { definition, compilation, program, values, revision: 0 });
  }

  /** The shader of this material's static permutation. */
  get wgsl(): string {
    return stateOf(this).program.wgsl;
  }

  /** A fixed instance: this material's present values, with some replaced. Only a switch can change its shader. */
  instance(overrides: Overrides = {}): Material {
    const { definition, compilation, values } = stateOf(this);
    return new Material(definition, compilation, overridden(definition, values, overrides));
  }

  /** An instance whose factors, textures and samplers can change from frame to frame. */
  runtimeInstance(overrides: Overrides = {}): RuntimeInstance {
    const { definition, compilation, values } = stateOf(this);
    return new RuntimeInstance(definition, compilation, overridden(definition, values, overrides));
  }
}

export class RuntimeInstance extends Material {
  /** Takes effect in the next frame that draws this instance. It never compiles, so a switch is refused. */
  set(name: string, value: Exclude<ParameterValue, boolean>): void {
    const state = stateOf(this);
    if (parameterOf(state.definition, name).type === 'switch') {
      refuseValue(state.definition, name, 'a static switch selects a shader. Make another instance to change it');
    }
    assign(state.definition, state.values, name, value);
    state.revision++;
  }
}

export class Master extends Material {
  constructor(source: unknown) {
    const definition = parseDefinition(source);
    super(definition, new Compilation(definition), defaultValues(definition));
  }

  /** Equal for masters that compute alike, whatever their name, defaults, node ids, node order and dead nodes. */
  get key(): string {
    return stateOf(this).compilation.key;
  }

  /** A copy, to edit and define again. */
  get definition(): MasterDefinition {
    return structuredClone(stateOf(this).definition);
  }
}

/** Checks and compiles a graph. It needs no GPU. */
export function defineMaster(definition: MasterDefinition): Master {
  return new Master(definition);
}
