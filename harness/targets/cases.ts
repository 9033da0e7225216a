import type { GivenExpectation, Where } from '../config/expectation.js';
import { FramegateError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { BOUNDS, type Check } from '../model/planned-case.js';
import type { BoundRequest } from '../model/protocol.js';
import type { Params } from '../model/result.js';
import type { ParamLists } from '../model/scenario.js';
import { suggest } from '../model/suggestion.js';

export function caseId(name: string, params: Params): string {
  return [name, ...Object.entries(params).map(([key, value]) => `${key}=${value}`)].join('/');
}

/** Every combination, with the last param changing fastest. */
export function combinations(lists: ParamLists): Params[] {
  const count = Object.values(lists).reduce((product, values) => product * values.length, 1);
  if (count > LIMITS.cases) {
    throw new FramegateError(`Its params make ${count} cases, over the limit of ${LIMITS.cases}. Use fewer values.`);
  }
  return Object.entries(lists).reduce<Params[]>(
    (made, [name, values]) => made.flatMap((params) => values.map((value) => ({ ...params, [name]: value }))),
    [{}],
  );
}

/** A name or value that is not a param's would select no case, and make a check that cannot fail. */
function checkNames(
  { where = {}, flatOver, samePictureOver }: GivenExpectation,
  lists: ParamLists,
  key: string,
  whereKey = `${key}.where`,
): void {
  const names = Object.keys(lists);
  for (const name of [...Object.keys(where), flatOver, samePictureOver]) {
    if (name === undefined || names.includes(name)) continue;
    throw new FramegateError(`${key}: Unknown param "${name}".${suggest(name, names) || ' There are no params.'}`);
  }
  for (const [name, wanted] of Object.entries(where)) {
    const values = lists[name] ?? [];
    const stray = [wanted].flat().find((value) => !values.includes(value));
    if (stray === undefined) continue;
    const choices = values.map((value) => JSON.stringify(value)).join(', ');
    throw new FramegateError(`${whereKey}: ${name} is never ${JSON.stringify(stray)}. Use one of: ${choices}.`);
  }
}

const matches = (where: Where, params: Params) =>
  Object.entries(where).every(([key, wanted]) => [wanted].flat().some((value) => value === params[key]));

/** Whether each case is one of the scenario's controls. */
export function findControls(controls: Where | undefined, lists: ParamLists, cases: Params[]): boolean[] {
  checkNames({ where: controls }, lists, 'controls', 'controls');
  return cases.map((params) => controls !== undefined && matches(controls, params));
}

/** Each case's checks. `evaluate` runs the bounds that are functions, wherever those live. */
export async function resolveChecks(
  { name, lists, cases }: { name: string; lists: ParamLists; cases: Params[] },
  expectations: GivenExpectation[],
  evaluate: (requests: BoundRequest[]) => Promise<unknown[]> | unknown[],
): Promise<Check[][]> {
  for (const [index, expectation] of expectations.entries()) checkNames(expectation, lists, `expect[${index}]`);
  const open: { request: BoundRequest; check: { bound: number } }[] = [];
  const checksOf = (params: Params, given: GivenExpectation, expectation: number): Check[] => {
    const { where = {}, metric, flatOver, samePictureOver } = given;
    if (!matches(where, params)) return [];
    const over = (param: string) => {
      const others = Object.fromEntries(Object.entries(params).filter(([key]) => key !== param));
      return { over: param, group: `${expectation} ${param} ${caseId(name, others)}` };
    };
    const checks: Check[] =
      samePictureOver === undefined ? [] : [{ kind: 'samePictureOver', ...over(samePictureOver) }];
    if (metric === undefined) return checks;
    if (flatOver !== undefined) checks.push({ kind: 'flatOver', metric, ...over(flatOver) });
    for (const key of BOUNDS) {
      const bound = given[key];
      if (bound === undefined) continue;
      const check = { kind: key, metric, bound: typeof bound === 'number' ? bound : Number.NaN };
      if (typeof bound !== 'number') open.push({ request: { expectation, key, params }, check });
      checks.push(check);
    }
    return checks;
  };
  const checks = cases.map((params) => expectations.flatMap((given, index) => checksOf(params, given, index)));
  const values = open.length > 0 ? await evaluate(open.map(({ request }) => request)) : [];
  for (const [index, { request, check }] of open.entries()) {
    const value = values[index];
    if (typeof value !== 'number' || !Number.isFinite(value)) {
      throw new FramegateError(
        `expect[${request.expectation}].${request.key} gave no finite number for ${caseId(name, request.params)}. ` +
          `Check that it reads only these params: ${Object.keys(lists).join(', ') || '(none)'}.`,
      );
    }
    check.bound = value;
  }
  return checks;
}
