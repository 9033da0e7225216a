// The parser reads desktop GLSL, which differs a little from WebGL's.
import { isEs3 } from '../model/glsl.js';
import { preprocess } from './preprocessor.js';

/** Keywords there that may be names in GLSL ES 3.00, and in 1.00. */
const ES3_NAMES = /^(buffer|shared|precise|dmat\d(x\d)?|[iu]?sampler(CubeArray\w*|2DMS\w*))$/;
const ES1_NAMES =
  /^(sample|patch|smooth|centroid|noperspective|layout|case|subroutine|coherent|restrict|readonly|writeonly|uint|uvec\d|mat\dx\d|atomic_uint|[iu]?image(\dD|Cube|Buffer)\w*|sampler2DArray)$/;
const DISGUISE = 'framegate_name_';

/** A shader's code as the parser can read it, and the directives that must go before it again. */
export function toParserDialect(source: string, macros: string[]): { code: string; directives: string[] } {
  const isNew = isEs3(source);
  const names = ['GL_ES', 'GL_FRAGMENT_PRECISION_HIGH', '__LINE__', '__FILE__', ...macros];
  const defines = { ...Object.fromEntries(names.map((name) => [name, '1'])), __VERSION__: isNew ? '300' : '100' };
  const { tokens, extensions } = preprocess(source, defines);

  // A semicolon may follow a function, or another, where it ends nothing.
  let [depth, isInFunction, mayBeStray] = [0, false, true];
  const kept = tokens.map((token, index) => {
    if (token === ';' && mayBeStray) return '';
    if (token === '{' && depth++ === 0) isInFunction = tokens[index - 1] === ')';
    if (token === '}') depth--;
    mayBeStray = depth === 0 && (token === ';' || (token === '}' && isInFunction));
    return ES3_NAMES.test(token) || (!isNew && ES1_NAMES.test(token)) ? DISGUISE + token : token;
  });
  return { code: kept.join(' '), directives: [...(isNew ? ['#version 300 es'] : []), ...extensions] };
}

/** Uniforms, attributes and varyings must have their own names again. */
export const fromParserDialect = (code: string): string => code.replaceAll(DISGUISE, '');
