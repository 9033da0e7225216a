import { BrowserPool, type PoolOptions } from '../../browser/pool.js';
import { messageOf } from '../../model/errors.js';
import { plural } from '../../model/format.js';
import { tryGit } from '../../revisions/repository.js';
import { describeMachine, isMachineBusy, PLATFORM } from '../../system/machine.js';
import { type Diagnosis, fromError } from './diagnosis.js';
import { checkAdapter, checkClock, doctorCase, serveDoctorPage } from './graphics.js';
import { checkNoise } from './noise.js';

async function checkMachine(): Promise<Diagnosis> {
  const { cpu, cores } = describeMachine();
  const found = `${PLATFORM}, ${cpu}, ${plural(cores, 'core')}, Node ${process.versions.node}`;
  if (!(await isMachineBusy())) return { subject: 'machine', found, level: 'ok' };
  const remedy = 'Close other programs before you take times. Counts do not mind.';
  return { subject: 'machine', found: `${found}; busy`, level: 'warning', remedy };
}

async function checkGit(): Promise<Diagnosis> {
  const { ok, stdout } = await tryGit('.', ['--version']);
  if (ok) return { subject: 'git', found: stdout.trim().replace('git version ', ''), level: 'ok' };
  return { subject: 'git', found: 'not found', level: 'warning', remedy: 'Install git to compare or bisect commits.' };
}

/** Checks what a run depends on, as far as the last check lets it. */
export async function* examine(options: PoolOptions, progress: (message: string) => void): AsyncGenerator<Diagnosis> {
  yield await checkMachine();
  yield await checkGit();
  const server = await serveDoctorPage();
  let pool: BrowserPool | undefined;
  let subject = 'browser';
  try {
    pool = await BrowserPool.open(options);
    const browser = await pool.timing();
    const version = await browser.ask((each) => each.version());
    yield { subject, found: `${version} at ${browser.settings.executable}`, level: 'ok' };

    const cases = [await doctorCase(server, 'WebGL'), await doctorCase(server, 'WebGPU')];
    const adapters = [];
    for (const planned of cases) adapters.push(await checkAdapter(browser, planned));
    const working = cases[adapters.findIndex(({ level }) => level === 'ok')];
    // An app needs only one of the two.
    for (const each of adapters) yield working && each.level !== 'ok' ? { ...each, level: 'warning' } : each;

    subject = 'clock';
    yield await browser.ask((each) => checkClock(each, server));
    subject = 'noise';
    if (working) yield* await checkNoise(browser, working, progress);
  } catch (error) {
    yield fromError(subject, messageOf(error));
  } finally {
    server.close();
    await pool?.close();
  }
}
