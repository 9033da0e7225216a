import type { CountMetric } from '../instruments/metrics.js';
import type { LoadSettings, ParamLists, ParamsOf, ParamValue, ScenarioContext, Scene } from '../model/scenario.js';

type Bound<Params> = number | ((params: Params) => number);

type Where<Params> = { [Name in keyof Params]?: Params[Name] | readonly Params[Name][] };

export type Expectation<Params = Record<string, ParamValue>> = {
  /** Only the cases with these values, or with one of a list. */
  where?: Where<Params>;
} & (
  | {
      metric: CountMetric;
      equals?: Bound<Params>;
      atMost?: Bound<Params>;
      atLeast?: Bound<Params>;
      /** The metric is the same in all cases that differ only in this param. */
      flatOver?: keyof Params & string;
    }
  | {
      /** The picture is the same in all cases that differ only in this param. */
      samePictureOver: keyof Params & string;
    }
);

export interface Scenario<Lists extends ParamLists = ParamLists> extends LoadSettings {
  name: string;
  /** One case runs for each combination. */
  params?: Lists;
  /** The cases that are wasteful on purpose, to be compared with. They get no advice. */
  controls?: Where<NoInfer<ParamsOf<Lists>>>;
  setup(context: ScenarioContext<ParamsOf<Lists>>): Scene | Promise<Scene>;
  expect?: readonly Expectation<NoInfer<ParamsOf<Lists>>>[];
}
