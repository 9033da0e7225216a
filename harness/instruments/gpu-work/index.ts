import * as z from 'zod';
import type { LoadOptions } from '../../model/protocol.js';
import type { SourceResolver } from '../../sources/source-maps.js';
import { attribute, tablesOf } from './attribution.js';
import { heatMapsOf, keptHeatMaps } from './heat-maps.js';
import type { Derived, Instrument } from '../../browser/instrument.js';
import { answerQuestions } from '../../browser/questions.js';
import { type Reading, type Report, readingSchema, reportSchema } from './model/protocol.js';
import { WEIGHTS, type Weights } from './model/weights.js';
import { answerShader } from './shader-cache.js';
import { gpuWork } from './spec.js';
import { summarise } from './totals.js';

interface Artifact {
  /** Each realm's reading after warm-up, and after the last frame. */
  warm: Reading[];
  end: Reading[];
  frames: number;
  options: LoadOptions;
  reports: Report[];
}

async function derive({ warm, end, frames, options, reports }: Artifact, sources: SourceResolver): Promise<Derived> {
  const summary = summarise(warm, end, frames);
  const causes = await attribute(reports, Object.keys(summary.metrics), frames, sources);
  if (summary.metrics['frame.shaderOps'] === undefined) return { ...summary, causes };
  const heatMaps = heatMapsOf(reports.map(({ heat }) => heat));
  const profile = options.profile && { tables: tablesOf(causes), passes: reports.flatMap(({ passes }) => passes) };
  return { ...summary, causes, ...(heatMaps && { heatMaps }), ...profile };
}

/** Other weights serve to fit the model: see `model/weights.ts`. */
export function instrumentWith(weights: Weights): Instrument<Artifact> {
  return {
    load: 'shared',
    async attach(session, options) {
      await answerQuestions(session.tab, 'shader', (question) => answerShader(question, weights));
      const { action, settings } = session.planned;
      const artifact: Artifact = { warm: [], end: [], frames: 0, options, reports: [] };
      return {
        async mark(at) {
          if (at === 'warm') {
            artifact.warm = session.readings(gpuWork.id, readingSchema);
            await session.ask(gpuWork.id, z.unknown(), 'enter', 'frame', action ? null : settings.measure);
          } else if (at === 'frame') {
            artifact.frames++;
          } else if (at === 'end') {
            artifact.end = session.readings(gpuWork.id, readingSchema);
            await session.ask(gpuWork.id, z.unknown(), 'enter', 'over', null);
            artifact.reports = await session.ask(gpuWork.id, reportSchema, 'details');
          }
        },
        collect: () => artifact,
      };
    },
    derive,
    keep: ({ heatMaps }, stored) => ({ heatMaps: keptHeatMaps(heatMaps, stored?.heatMaps) }),
  };
}

export const instrument = instrumentWith(WEIGHTS);
