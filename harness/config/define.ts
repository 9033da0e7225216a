import type { ParamLists } from '../model/scenario.js';
import type { Scenario } from './scenario.js';

export type { ScenarioContext, Scene } from '../model/scenario.js';
export type { Expectation, Scenario } from './scenario.js';

/** Gives a scenario its types, so that a misspelt metric or param does not compile. */
export function defineScenario<const Lists extends ParamLists = Record<never, never>>(
  scenario: Scenario<Lists>,
): Scenario<Lists> {
  return scenario;
}
