// Rewrites a GLSL ES shader so that it puts out the cost of its own run. The page draws with it beside the original.

import type { AstNode, FunctionPrototypeNode, Program } from '@shaderfrog/glsl-parser/ast/index.js';
import { generate, parser } from '@shaderfrog/glsl-parser/index.js';
import * as z from 'zod';
import { type GlslRequest, isEs3, type MeteredGlsl } from '../model/glsl.js';
import type { ShaderRequest } from '../model/protocol.js';
import type { Weights } from '../model/weights.js';
import { fromParserDialect, toParserDialect } from './dialect.js';
import { Functions, type Overload } from './functions.js';
import { declare } from './statements.js';
import { Scope } from './types.js';
import { DISCARDING, INNER_MAIN, wrapFragment, wrapVertex } from './wrapper.js';

const requestSchema = z.object({
  source: z.string(),
  stage: z.enum(['vertex', 'fragment']),
  macros: z.array(z.string()),
});

/** An output of the fragment shader becomes a plain variable, which leaves the first draw buffer to the sums. */
function demoteOutput(node: AstNode): void {
  if (node.type !== 'declarator_list') return;
  const { qualifiers } = node.specified_type;
  const is = (pattern: RegExp) => (each: AstNode) => each.type === 'keyword' && pattern.test(each.token);
  if (qualifiers?.some(is(/^out$/))) node.specified_type.qualifiers = qualifiers.filter(is(/^(high|medium|low)p$/));
}

function renameMain({ header: { name } }: FunctionPrototypeNode): void {
  if (name.identifier === 'main') name.identifier = INNER_MAIN;
}

/** Adds each function's cost to `costs`, as often as it is called. */
function addFixedCosts({ name, cost, calls }: Overload, costs: Map<string, number>): void {
  costs.set(name, (costs.get(name) ?? 0) + cost);
  for (const { callee } of calls) addFixedCosts(callee, costs);
}

function instrumentCode(
  code: string,
  directives: string[],
  stage: GlslRequest['stage'],
  weights: Weights,
): MeteredGlsl {
  const { program }: Program = parser.parse(code, { quiet: true, stage });

  const scope = new Scope();
  const functions = new Functions(scope);
  const discards = /\bdiscard\b/.test(code);
  const parts = program.map((node) => {
    if (node.type === 'function') {
      renameMain(node.prototype);
      const entry = node.prototype.header.name.identifier === INNER_MAIN ? { [stage]: 1 } : {};
      return functions.rewrite(node, entry, weights, discards ? DISCARDING : undefined);
    }
    // The parser's types leave out that a declaration may be a prototype.
    const declaration = (node.type === 'declaration_statement' ? node.declaration : node) as AstNode;
    if (declaration.type === 'function_prototype') {
      renameMain(declaration);
      functions.declare(declaration);
    }
    declare(declaration, { scope, call: () => undefined, branches() {} });
    if (stage === 'fragment') demoteOutput(declaration);
    return generate(node);
  });

  const reachable = functions.reachable(INNER_MAIN);
  const [main] = reachable[0]?.overloads ?? [];
  if (!main) throw new Error('it has no main function');
  const names = reachable.map(({ name, loop }) =>
    fromParserDialect(loop ? `${loop}() → ${name}` : name).replace(INNER_MAIN, 'main'),
  );
  if (stage === 'vertex' && !reachable.flatMap(({ overloads }) => overloads).some(({ branches }) => branches)) {
    const costs = new Map<string, number>();
    addFixedCosts(main, costs);
    return { functions: names, fixed: reachable.map(({ name }) => costs.get(name) ?? 0) };
  }
  const reported = reachable.map(({ overloads }) => overloads.map(({ index }) => index));
  const wrap = stage === 'vertex' ? wrapVertex : wrapFragment;
  const body = wrap(parts.join(''), { isEs3: isEs3(directives.join('\n')), counters: functions.all.length, reported });
  return { functions: names, source: [...directives, fromParserDialect(body)].join('\n'), discards };
}

/** An engine's shaders often differ only in macros that they do not use. */
const results = new Map<string, MeteredGlsl>();

export function instrumentGlsl(request: ShaderRequest, weights: Weights): MeteredGlsl {
  const { source, stage, macros } = requestSchema.parse(request);
  const { code, directives } = toParserDialect(source, macros);
  const key = JSON.stringify([code, directives, stage, weights]);
  const result = results.get(key) ?? instrumentCode(code, directives, stage, weights);
  results.set(key, result);
  return result;
}
