// Makes the probe call the browser's own built-ins, whatever an instrument has put in their place.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { transform } from 'esbuild';

const HOOK = resolve('harness/page/hooks/originals.ts');
const HOLDERS = [Array, String, RegExp, ArrayBuffer, TextDecoder, TextEncoder, Object.getPrototypeOf(Int8Array)];
const METHODS = new Set(
  [Object, JSON, ...HOLDERS, ...HOLDERS.map(({ prototype }) => prototype)]
    .flatMap(Object.getOwnPropertyNames)
    .concat('bind', 'ownKeys'),
);
/** Nothing replaces these, and the spies call them all the time. */
for (const name of ['push', 'pop', 'at', 'is', 'isArray', 'isView', 'forEach']) METHODS.delete(name);
const FUNCTIONS = new Set(['structuredClone', 'atob', 'btoa']);

/** @param {string} code As esbuild prints it, without optional chains. */
function rewrite(code) {
  /** @type {{ start: number, end: number, text: string }[]} */
  const edits = [];
  /** @param {number} at @param {string} text */
  const insert = (at, text) => edits.push({ start: at, end: at, text });
  /** @param {import('acorn').Node} node */
  const unwrap = ({ start, end }) => [insert(start, '(originalOf('), insert(end, '))')];
  simple(parse(code, { ecmaVersion: 'latest', sourceType: 'module', preserveParens: true }), {
    NewExpression: ({ callee }) => unwrap(callee),
    CallExpression({ callee }) {
      if (callee.type === 'Identifier' && FUNCTIONS.has(callee.name)) unwrap(callee);
      if (callee.type !== 'MemberExpression' || callee.computed || callee.object.type === 'Super') return;
      if (callee.property.type !== 'Identifier' || !METHODS.has(callee.property.name)) return;
      insert(callee.start, ' callOriginal(');
      edits.push({ start: callee.object.end, end: callee.end + 1, text: `, '${callee.property.name}', ` });
    },
  });
  // From the back. Of two at one place, the inner node's was made first, and ends up inside.
  edits.sort((a, b) => b.start - a.start || b.end - a.end);
  return edits.reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), code);
}

/** @type {import('esbuild').Plugin} */
const plugin = {
  name: 'original-calls',
  setup(bundler) {
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      if (path === HOOK) return undefined;
      const { code } = await transform(readFileSync(path, 'utf8'), {
        loader: path.endsWith('ts') ? 'ts' : 'js',
        target: 'es2022',
        supported: { 'optional-chain': false },
      });
      return { contents: rewrite(code) };
    });
  },
};

/** @type {import('esbuild').BuildOptions} */
export const ORIGINAL_CALLS = { plugins: [plugin], inject: [HOOK] };
