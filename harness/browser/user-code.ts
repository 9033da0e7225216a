import type { Condition } from '../model/action.js';
import { FramegateError, messageOf } from '../model/errors.js';
import type { Tab } from './tab.js';

/** Runs a function of the config's, which ends with the page if that fails first. */
export function runUserCode(tab: Tab, what: string, code: () => unknown): Promise<unknown> {
  return tab.guard(new Promise((resolve) => resolve(code()))).catch((error) => {
    throw error instanceof FramegateError
      ? error
      : new FramegateError(`${what} threw: ${messageOf(error)}\nMend it in the config.`);
  });
}

/** Evaluates one of the config's conditions in the page. */
export async function holds(tab: Tab, condition: Condition): Promise<boolean> {
  // A method written in shorthand is not an expression until it is back in an object.
  const isMethod =
    typeof condition === 'function' && /^(async\s+)?(?!function\b|async\b)\w+\s*\(/.test(String(condition));
  const call = isMethod
    ? `Object.values({ ${condition} })[0]()`
    : `(${condition})${typeof condition === 'function' ? '()' : ''}`;
  return Boolean(
    await runUserCode(tab, 'A condition', () =>
      tab.page.evaluate(`Promise.resolve(__framegate.realm.poll(() => ${call})).then(Boolean)`),
    ),
  );
}
