import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { seconds } from '../../harness/cli/flags.js';
import { chooseDevice } from '../../harness/costs/chosen-device.js';
import { loadInstruments } from '../../harness/instruments/selection.js';
import { FramegateError } from '../../harness/model/errors.js';
import { plural } from '../../harness/model/format.js';
import type { Gpu } from '../../harness/model/result.js';
import { commitsBetween, findRepository, resolveCommit } from '../../harness/revisions/repository.js';
import { isWithin } from '../../harness/system/paths.js';
import { writeStored } from '../../harness/system/stored-file.js';
import { loadConfig } from '../../harness/targets/config-file.js';
import { readLabels } from './labels.js';
import { describeStep, describeTotals } from './listing.js';
import { rejudge } from './rejudge.js';
import { replay } from './replay.js';
import { isFalseAlarm, type Step, verdictOf } from './step.js';

interface Flags {
  config: string;
  out: string;
  folder: string;
  base: string;
  head: string;
  gpu: Gpu;
  budget?: number;
  clock?: number;
  rejudge?: boolean;
}

/** Saved steps hold only for the config and the first baseline that they were measured with. */
async function claimFolder(out: string, settings: object): Promise<void> {
  const [file, text] = [resolve(out, 'replay.json'), JSON.stringify(settings)];
  if (!existsSync(file)) return writeStored(file, text);
  if (readFileSync(file, 'utf8') !== text)
    throw new FramegateError(`${out} holds a replay of another config, base or GPU. Delete it, or give another --out.`);
}

async function replayHistory(path: string, flags: Flags): Promise<void> {
  const [out, config] = [resolve(flags.out), resolve(flags.config)];
  // A bare repository has no top folder.
  const repository = (await findRepository(path)) ?? resolve(path);
  if (isWithin(repository, out)) throw new FramegateError('Give an --out that is outside the repository.');
  const settings = (await loadConfig('.', config)).config;
  const instruments = await loadInstruments(settings.instruments);
  const device = await chooseDevice(dirname(config), settings.device);
  const head = await resolveCommit(repository, flags.head);
  const base = await resolveCommit(repository, flags.base.startsWith('~') ? head + flags.base : flags.base);
  const commits = await commitsBetween(repository, base, head);
  await claimFolder(out, { base, folder: flags.folder, gpu: flags.gpu, config: readFileSync(config, 'utf8') });

  const deadline = flags.rejudge ? 0 : Date.now() + (flags.budget ?? Number.POSITIVE_INFINITY) * 1000;
  const saved = replay({ repository, folder: flags.folder, config }, commits, { ...flags, out, deadline });
  const labels = readLabels();
  const steps: Step[] = [];
  for await (const step of flags.rejudge ? rejudge(saved, settings, { instruments, device }) : saved) {
    console.log(describeStep(step, steps.at(-1), labels.get(step.hash)));
    if (isFalseAlarm(step, steps.at(-1))) process.exitCode = 1;
    steps.push(step);
  }
  console.log(`\n${describeTotals(steps, labels)}`);
  if (steps.length < commits.length)
    console.log(`Not measured yet: ${plural(commits.length - steps.length, 'commit')}. Run again to go on.`);
  else if (steps.every((step) => ['new', 'error'].includes(verdictOf(step))))
    throw new FramegateError('No commit could be judged. Mend the config, and delete the --out folder.');
}

export const historyCommand = () =>
  new Command('history')
    .description('gate each commit of a repository in turn, and update the baselines as a team would')
    .argument('<repository>', 'it is only read, but its install scripts and its build run')
    .requiredOption('--config <file>', "a config without relative imports, which is copied into each commit's files")
    .requiredOption('--out <dir>', "for the scratch copy and each commit's results; a replay that is there goes on")
    .option('--folder <dir>', "the app's folder in the repository", '.')
    .option('--base <ref>', 'the commit of the first baseline; ~N is N commits before the head', '~20')
    .option('--head <ref>', 'the last commit', 'HEAD')
    .option('--budget <seconds>', 'begin no further commit after this long', seconds)
    .addOption(new Option('--gpu <kind>').choices(['swiftshader', 'hardware']).default('swiftshader'))
    .option('--clock <seconds>', 'also time each commit against its parent, for this long a case', seconds)
    .option('--rejudge', "measure nothing, and judge the saved counts with today's prices and thresholds")
    .action(replayHistory);
