import { sum } from 'd3-array';
import type { Instrument, Recorder } from '../../browser/instrument.js';
import type { Session } from '../../browser/session.js';
import { messageOf } from '../../model/errors.js';
import type { MetricOf } from '../../model/instrument-spec.js';
import type { LoadOptions } from '../../model/protocol.js';
import { Coverage } from './coverage.js';
import { type Execution, executionsIn, loadScripts } from './executions.js';
import { dropPolls } from './polls.js';
import { type Charge, chargesSchema, readingSchema, type Work } from './protocol.js';
import { script } from './spec.js';

const WASM_NOTE = 'It runs WebAssembly, whose work is not in scriptOps or allocations. Only times show a change in it.';

/** Start-up, or the measured frames. */
interface Phase {
  executions: Execution[];
  builtIns: Work;
  charges: Charge[];
}

interface Artifact {
  startup: Phase;
  frame: Phase;
  frames: number;
  notes: string[];
}

async function attach(session: Session, { causes }: LoadOptions): Promise<Recorder<Artifact>> {
  const { client, page } = session.tab;
  const { action, prepare, ready, settled, site } = session.planned;
  const main = new Coverage(client, { isSampling: false });
  const workers: Coverage[] = [];
  page.on('workercreated', (worker) => {
    const coverage = new Coverage(worker.client, { isSampling: false });
    workers.push(coverage);
    // A worker may end at any moment. One that has done anything is kept for us by the probe.
    coverage.start().catch(() => {});
  });
  const pollsRunPageCode = dropPolls(client, main);
  let pauses = ready !== undefined || settled !== undefined;
  // V8 forgets whose a script was when its frame goes, and tells only at the time whether Puppeteer made it.
  page.once('frameattached', () => void main.watchScripts({ pauses }).catch(() => {}));
  await Promise.all([main.start(), (pauses || action || prepare) && main.watchScripts({ pauses })]);

  const marks: Omit<Phase, 'executions'>[] = [];
  const cut = async (isLast: boolean) => {
    const cutWorker = (worker: Coverage) => worker.cut(marks.length, { isLast });
    await session.tab.guard(
      Promise.all([main.cut(marks.length, { isLast }), Promise.allSettled(workers.map(cutWorker))]),
    );
    const readings = session.readings(script.id, readingSchema);
    const since = (part: keyof Work) => sum(readings, (each) => each[part]) - (marks[0]?.builtIns[part] ?? 0);
    const charges = causes ? await session.ask(script.id, chargesSchema, 'takeCharges') : [];
    marks.push({ builtIns: { ops: since('ops'), allocations: since('allocations') }, charges: charges.flat() });
  };
  let frames = 0;
  return {
    async mark(at) {
      if (at === 'frame') frames++;
      if (at === 'warm' || at === 'end') await cut(at === 'end');
      // Pausing is slow, and a condition that only reads plain properties does not need it.
      const isPlain =
        !pollsRunPageCode() && !/[\w$\])]\s*(\?\.)?\(/.test(String(settled).replace(/^[^(=]*\(\s*\)/, ''));
      if (!pauses || !(at === 'end' || (at === 'warm' && isPlain))) return;
      pauses = false;
      await main.watchScripts();
    },
    async collect() {
      await session.tab.guard(main.watchScripts());
      const threads = [main, ...workers];
      const { scripts, unparsed } = await session.tab.guard(loadScripts(threads));
      await session.tab.guard(main.stop());
      const [startup, frame] = marks.map((mark, index) => ({
        ...mark,
        executions: executionsIn(index, threads, scripts),
      })) as [Phase, Phase];
      const notes = [...unparsed].map(
        ([url, error]) =>
          `${url ? site.fileOf(url) : 'A script made with eval'} cannot be parsed (${messageOf(error)}), so its work is not in scriptOps or allocations. The other scripts are counted.`,
      );
      if (threads.some(({ hasWebAssembly }) => hasWebAssembly)) notes.push(WASM_NOTE);
      return { startup, frame, frames, notes };
    },
  };
}

function totalOf({ executions, builtIns }: Phase, part: keyof Work): number {
  const own = ({ code, runs }: Execution) => sum(code.steps, (step, index) => step[part] * (runs[index] ?? 0));
  return sum(executions, own) + builtIns[part];
}

export const instrument: Instrument<Artifact, MetricOf<typeof script>> = {
  load: 'shared',
  attach,
  derive({ startup, frame, frames, notes }) {
    const metrics = {
      'frame.scriptOps': totalOf(frame, 'ops') / frames,
      'frame.allocations': totalOf(frame, 'allocations') / frames,
      'startup.scriptOps': totalOf(startup, 'ops'),
    };
    return { metrics, notes };
  },
};
