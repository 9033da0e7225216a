const TOKEN = /[A-Za-z_]\w*|0[xX]\w+|\.?\d(?:[eE][+-]|[\w.])*|##|<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%&|^=!<>]=?|\S/g;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

export interface Macro {
  parameters?: string[];
  body: string[];
}

/** A token, and the macros that made it, which it may not call again. */
type Token = readonly [text: string, madeBy: readonly string[]];

/** Takes a call's arguments off `rest`, which is in reverse and ends with the opening parenthesis. */
function takeArguments(rest: Token[], name: string): Token[][] {
  const list: Token[][] = [[]];
  rest.pop();
  for (let depth = 0, token = rest.pop(); token; token = rest.pop()) {
    const [text] = token;
    if (text === ')' && depth-- === 0) return list;
    if (text === '(') depth++;
    if (text === ',' && depth === 0) list.push([]);
    else list.at(-1)?.push(token);
  }
  throw new Error(`a call of the macro ${name} does not end`);
}

function substitute({ parameters = [], body }: Macro, list: Token[][], macros: Map<string, Macro>): Token[] {
  const result: Token[] = [];
  body.forEach((text, index) => {
    if (text === '##') return;
    const given = list[parameters.indexOf(text)];
    const [follows, leads] = [body[index - 1] === '##', body[index + 1] === '##'];
    const tokens = given ? (follows || leads ? [...given] : expandTokens(given, macros)) : [[text, []] as const];
    if (follows) tokens.splice(0, 1, [`${result.pop()?.[0] ?? ''}${tokens[0]?.[0] ?? ''}`, []]);
    result.push(...tokens);
  });
  return result;
}

function expandTokens(tokens: Token[], macros: Map<string, Macro>): Token[] {
  const rest = tokens.toReversed();
  const result: Token[] = [];
  for (let token = rest.pop(); token; token = rest.pop()) {
    const [name, madeBy] = token;
    const macro = madeBy.includes(name) ? undefined : macros.get(name);
    if (!macro || (macro.parameters && rest.at(-1)?.[0] !== '(')) {
      result.push(token);
      continue;
    }
    const made = substitute(macro, macro.parameters ? takeArguments(rest, name) : [], macros);
    for (const [text, own] of made.reverse()) rest.push([text, [...own, ...madeBy, name]]);
  }
  return result;
}

export function expand(tokens: string[], macros: Map<string, Macro>): string[] {
  const unmade = tokens.map((text): Token => [text, []]);
  return expandTokens(unmade, macros).map(([text]) => text);
}
