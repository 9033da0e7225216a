import type { Recorder } from '../../browser/instrument.js';
import { oncePerPage } from '../../browser/loan.js';
import type { Session } from '../../browser/session.js';
import type { LoadOptions } from '../../model/protocol.js';
import { feltAmong, placesIn } from '../../model/realms.js';
import type { TimerLog } from '../../model/timer-log.js';
import { Coverage } from './coverage.js';
import { isCutDue } from './cut-schedule.js';
import { loadScripts } from './loaded-scripts.js';
import { type Cut, type Phase, phaseOf, type Recording } from './phases.js';
import { dropPolls } from './polls.js';
import { chargesSchema, readingSchema } from './protocol.js';
import { readSizes, type Sizes, sitesIn } from './sized-steps.js';
import { script } from './spec.js';

/** A counted block takes about 5 ns at least, so 2³² runs of one take several times as long as this. */
const DRAIN_MS = 5000;

export interface Artifact extends Recording {
  options: LoadOptions;
  startup: Phase;
  /** The measured frames. */
  frame: Phase;
  frames: number;
  /** The cut that ends them. */
  end: number;
  sizes: Sizes;
  timers?: TimerLog;
}

function watchThreads({ client, page, isLent }: Session['tab'], isSampling: boolean) {
  const main = new Coverage(client, { isSampling, isLent });
  const threads = { main, workers: [] as Coverage[], isSampling, pollsRunPageCode: dropPolls(main) };
  page.on('workercreated', (worker) => {
    const coverage = new Coverage(worker.client, threads);
    threads.workers.push(coverage);
    coverage.askForSeed();
    // A worker may end at any moment. One that has done anything is kept for us by the probe.
    coverage.start().catch(() => {});
  });
  return threads;
}

export async function record(session: Session, options: LoadOptions): Promise<Recorder<Artifact>> {
  const { causes } = options;
  const { tab } = session;
  const { page, isLent } = tab;
  const { action, prepare, ready, settled, site } = session.planned;
  const watched = oncePerPage(tab, watchThreads, () => watchThreads(tab, causes));
  const { main, workers, pollsRunPageCode } = watched;
  const onAll = (work: (thread: Coverage) => Promise<unknown>) =>
    tab.guard(Promise.all([work(main), Promise.allSettled(workers.map(work))]));
  let pauses = ready !== undefined || settled !== undefined;
  // V8 forgets whose a script was when its frame goes, and tells only at the time whether Puppeteer made it.
  page.once('frameattached', () => void main.watchScripts({ pauses }).catch(() => {}));
  watched.isSampling = causes;
  const starting = isLent ? onAll((thread) => thread.restart(watched)) : main.start();
  await Promise.all([starting, (pauses || action || prepare || isLent) && main.watchScripts({ pauses })]);

  // A lent page cannot be loaded again.
  const cutsEachStep = options.eachStep || isLent;
  const cuts: Cut[] = [];
  let steps = 0;
  let drainedAt = performance.now();
  /** What is to be counted next must wait for `resume`. */
  const cut = async () => {
    await onAll((thread) => thread.cut(cuts.length).then(() => (thread === main ? undefined : thread.keepSources())));
    const charges = causes ? await session.ask(script.id, chargesSchema, 'takeCharges') : [];
    cuts.push({ steps, readings: session.readings(script.id, readingSchema), charges: charges.flat() });
  };
  const resume = async () => {
    await onAll((thread) => thread.resume());
    drainedAt = performance.now();
  };
  const cutIfAny = async () => cuts.at(-1)?.steps !== steps && cut();
  const afterStep = async (isDue: boolean) => {
    if (isDue) await cut();
    else if (performance.now() - drainedAt > DRAIN_MS) await onAll(async (thread) => thread.keep(await thread.take()));
    else return;
    await resume();
  };
  const recording = async (): Promise<Recording> => {
    const threads = [main, ...workers];
    const felt = feltAmong(session.readings(script.id, readingSchema), placesIn(session.status.realms));
    const feltWorkers = felt.flatMap(({ workerSeed }) => workerSeed ?? []);
    return { cuts, threads, feltWorkers, scripts: await tab.guard(loadScripts(threads, (url) => site.fileOf(url))) };
  };
  return {
    async mark(at) {
      if (at === 'frame') steps++;
      if (at === 'warm' || at === 'end') {
        await cutIfAny();
        await onAll((thread) => thread.keepSamples({ goesOn: at === 'warm' }));
      }
      if (at === 'warm') await resume();
      else if (at === 'frame') await afterStep(cutsEachStep || isCutDue(steps, cuts, main.periods));
      else if (at === 'firstFrame') await afterStep(false);
      // Pausing is slow, and a condition that only reads plain properties does not need it.
      const isPlain =
        !pollsRunPageCode() && !/[\w$\])]\s*(\?\.)?\(/.test(String(settled).replace(/^[^(=]*\(\s*\)/, ''));
      // Later timers are counted too, so their polls must still be dropped.
      if (!pauses || at !== 'warm' || !isPlain) return;
      pauses = false;
      await main.watchScripts();
    },
    async collect() {
      await tab.guard(main.watchScripts({ pauses }));
      const all = await recording();
      const end = cuts.length - 1;
      const [startup, frame] = [phaseOf(all, 0), { ...phaseOf(all, 1, end), frames: steps }];
      return { ...all, options, startup, frame, frames: steps, end, sizes: new Map() };
    },
    beforeTimers: resume,
    afterTimerStep() {
      steps++;
      return afterStep(cutsEachStep);
    },
    async conclude(artifact, later, timers) {
      await cutIfAny();
      const all = cuts.length > artifact.end + 1 ? await recording() : artifact;
      const sites = sitesIn(artifact.frame.executions, artifact.frames);
      const runFrame = async () => {
        await session.expectPauses(true);
        await later.frames(1).finally(() => session.expectPauses(false));
      };
      const sizes = sites.length > 0 && (await readSizes(all.threads, sites, runFrame));
      await tab.guard(isLent ? main.watchScripts() : main.stop());
      return { ...artifact, scripts: all.scripts, timers, ...(sizes && { sizes }) };
    },
  };
}
