// The parser reads desktop GLSL, which differs a little from WebGL's.
import { isEs3 } from '../model/glsl.js';
import { preprocess } from './preprocessor.js';

/** Keywords there that may be names in GLSL ES 3.00, and in 1.00. */
const ES3_NAMES = /^(buffer|shared|precise|dmat\d(x\d)?|[iu]?sampler(CubeArray\w*|2DMS\w*))$/;
const ES1_NAMES =
  /^(sample|patch|smooth|centroid|noperspective|layout|case|subroutine|coherent|restrict|readonly|writeonly|uint|uvec\d|mat\dx\d|atomic_uint|[iu]?image(\dD|Cube|Buffer)\w*|sampler2DArray)$/;
const DISGUISE = 'framegate_name_';

/** What stands at the top level. `name` is set for a function's definition. */
interface Declaration {
  tokens: string[];
  name?: string;
}

/** It leaves out a semicolon that follows a function, or another, and so ends nothing. */
function declarationsOf(tokens: string[]): Declaration[] {
  const found: Declaration[] = [];
  let open: Declaration = { tokens: [] };
  let depth = 0;
  for (const token of tokens) {
    if (token === '{' && depth++ === 0 && open.tokens.at(-1) === ')') {
      open.name = open.tokens[open.tokens.indexOf('(') - 1];
    }
    if (token === '}') depth--;
    open.tokens.push(token);
    if (depth > 0 || !(token === ';' || open.name)) continue;
    if (open.tokens.length > 1) found.push(open);
    open = { tokens: [] };
  }
  return [...found, open];
}

/** The parser is slow, and much of an engine's shader is functions that nothing calls. */
function withoutUnused(declarations: Declaration[]): string[] {
  const used = new Set(declarations.filter(({ name }) => name === undefined || name === 'main'));
  for (const { tokens } of used) {
    const mentioned = new Set<string | undefined>(tokens);
    for (const each of declarations) if (mentioned.has(each.name)) used.add(each);
  }
  return declarations.flatMap((each) => (used.has(each) ? each.tokens : []));
}

/** A shader's code as the parser can read it, and the directives that must go before it again. */
export function toParserDialect(source: string, macros: string[]): { code: string; directives: string[] } {
  const isNew = isEs3(source);
  const names = ['GL_ES', 'GL_FRAGMENT_PRECISION_HIGH', '__LINE__', '__FILE__', ...macros];
  const defines = { ...Object.fromEntries(names.map((name) => [name, '1'])), __VERSION__: isNew ? '300' : '100' };
  const { tokens, extensions } = preprocess(source, defines);

  const kept = withoutUnused(declarationsOf(tokens)).map((token) =>
    ES3_NAMES.test(token) || (!isNew && ES1_NAMES.test(token)) ? DISGUISE + token : token,
  );
  return { code: kept.join(' '), directives: [...(isNew ? ['#version 300 es'] : []), ...extensions] };
}

/** Uniforms, attributes and varyings must have their own names again. */
export const fromParserDialect = (code: string): string => code.replaceAll(DISGUISE, '');
