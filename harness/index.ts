export { type CompareOptions, compare } from './compare.js';
export { type Action, type ActionContext, type Config, defineConfig, type PageConfig } from './model/config.js';
export { defineScenario, type Expectation, type Scenario, type ScenarioContext, type Scene } from './model/define.js';
export type { Case, Finding, Measurement, Run } from './model/result.js';
export { type RunOptions, run } from './run.js';
