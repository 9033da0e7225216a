import * as z from 'zod';
import type { Instrument } from '../../browser/instrument.js';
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
  reports: Report[];
}

/** Other weights serve to fit the model: see `model/weights.ts`. */
export function instrumentWith(weights: Weights): Instrument<Artifact> {
  return {
    load: 'shared',
    async attach(session) {
      await answerQuestions(session.tab, 'shader', (question) => answerShader(question, weights));
      const { action, settings } = session.planned;
      const artifact: Artifact = { warm: [], end: [], frames: 0, reports: [] };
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
    derive: ({ warm, end, frames }) => summarise(warm, end, frames),
  };
}

export const instrument = instrumentWith(WEIGHTS);
