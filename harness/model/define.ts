import type { ParamLists, Scenario } from './scenario.js';

export type { Expectation, Scenario, ScenarioContext, Scene } from './scenario.js';

/** Gives a scenario its types, so that a misspelt metric or param does not compile. */
export function defineScenario<const Lists extends ParamLists = Record<never, never>>(
  scenario: Scenario<Lists>,
): Scenario<Lists> {
  return scenario;
}
