import type { MasterDefinition } from '../graph.js';
import { analyse, type Features, liveParameters } from './analysis.js';
import { type Ir, printIr } from './ir.js';
import { lower } from './lowering.js';
import { optimise, specialise } from './optimisation.js';
import { checkMaster } from './validation.js';
import { writeWgsl } from './wgsl.js';

/** One static permutation of a master, compiled. */
export interface Program extends Features {
  /** A hash of `wgsl`, so it tells static permutations apart unless they compile alike. */
  key: string;
  wgsl: string;
}

/** 64-bit FNV-1a, in two halves. Web Crypto is asynchronous, and Node's is not in a page. */
function hash(text: string): string {
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (let index = 0; index < text.length; index++) {
    const mixed = (low ^ text.charCodeAt(index)) >>> 0;
    const product = mixed * 0x1b3;
    high = (high * 0x1b3 + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return [high, low].map((half) => half.toString(16).padStart(8, '0')).join('');
}

/** Runs the stages that all permutations share at once, and the rest for each permutation when it is first wanted. */
export class Compilation {
  readonly key: string;
  /** The static switches that affect the surface. */
  readonly switches: readonly string[];
  readonly #definition: MasterDefinition;
  readonly #ir: Ir;
  readonly #programs = new Map<string, Program>();

  constructor(definition: MasterDefinition) {
    this.#definition = definition;
    this.#ir = optimise(lower(checkMaster(definition), definition.shading));
    this.key = hash(`${definition.shading} ${definition.doubleSided ?? false}\n${printIr(this.#ir)}`);
    this.switches = liveParameters(this.#ir, definition, 'switch');
  }

  program(isOn: (name: string) => boolean): Program {
    const permutation = this.switches.filter(isOn).join();
    let program = this.#programs.get(permutation);
    if (!program) {
      const ir = specialise(this.#ir, isOn);
      const features = analyse(ir, this.#definition);
      const wgsl = writeWgsl(ir, features, this.#definition);
      program = { ...features, wgsl, key: hash(wgsl) };
      this.#programs.set(permutation, program);
    }
    return program;
  }

  /** Every distinct program that some setting of the switches gives. */
  allPrograms(): Program[] {
    const programs = Array.from({ length: 2 ** this.switches.length }, (_, bits) =>
      this.program((name) => ((bits >> this.switches.indexOf(name)) & 1) === 1),
    );
    return [...new Map(programs.map((program) => [program.key, program])).values()];
  }
}
