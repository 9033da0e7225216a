// Whether a failure leads with the edited line, in real apps with one costly edit planted among harmless ones.
import { readFile, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { max, median } from 'd3-array';
import * as z from 'zod';
import { $ } from 'zx';
import { place } from '../harness/judge/leads.js';
import { copyFiles, workingFiles } from '../harness/revisions/checkout.js';
import { type Figure, inSeconds, Workbench } from './workbench.js';

const TARGET = { edits: 40, leading: 0.9, timesAsLong: 3 };

/** `from` occurs once in the file. */
const editSchema = z.object({ file: z.string(), from: z.string(), to: z.string() });
/** One part of the benchmark. It lies in its app's folder, since it quotes the app's code. */
const partSchema = z.object({
  /** For `framegate run`, such as a filter. */
  args: z.array(z.string()).default([]),
  harmless: z.array(editSchema),
  costly: z.record(z.string(), editSchema),
});

interface Attempt {
  what: string;
  verdict: 'led' | 'not known' | 'wrong' | 'passed' | 'error';
  told: string;
  timesAsLong: number;
}

/** Gives the lines that the edit wrote. */
async function apply(bench: Workbench, { file, from, to }: z.infer<typeof editSchema>): Promise<string[]> {
  const [before = '', ...after] = (await readFile(join(bench.folder, file), 'utf8')).split(from);
  if (after.length !== 1) throw new Error(`${file} holds ${JSON.stringify(from)} ${after.length} times, and not once.`);
  await bench.write(file, `${before}${to}${after[0]}`);
  const first = before.split('\n').length;
  const [old, lines] = [from.split('\n'), to.split('\n')];
  return lines.flatMap((line, at) => (old.includes(line) ? [] : place({ file, line: first + at })));
}

async function attemptPart(path: string, bench: Workbench): Promise<Attempt[]> {
  const app = dirname(path);
  const { args, harmless, costly } = partSchema.parse(JSON.parse(await readFile(path, 'utf8')));
  await copyFiles(app, await workingFiles(app), bench.folder);
  await symlink(join(app, 'node_modules'), join(bench.folder, 'node_modules'), 'junction');
  await bench.write('.gitignore', 'node_modules\n.framegate\nresults\npeak-memory\n');
  // Without times a pass is at its quickest, so the ratio is at its worst.
  const run = (countsErrors = false, ...more: string[]) =>
    bench.framegate(['run', '--counts-only', ...args, ...more], { env: bench.ownCache, reuses: true, countsErrors });
  await run(false, '--update');
  const git = $({ cwd: bench.folder, quiet: true });
  await git`git init && git add --all`;
  await git`git -c user.name=Bench -c user.email=bench@example.com -c commit.gpgsign=false commit --message Start`;
  for (const edit of harmless) await apply(bench, edit);
  const passing = await run();
  if (passing.run.verdict !== 'pass') throw new Error(`The harmless edits of ${path} fail by themselves.`);
  await git`git add --all`;

  const attempts: Attempt[] = [];
  for (const [name, edit] of Object.entries(costly)) {
    await git`git checkout -- .`;
    const lines = await apply(bench, edit);
    const { run: failed, seconds } = await run(true);
    const { diagnoses = [] } = failed.cases.find(({ verdict }) => verdict === 'fail') ?? {};
    const [isRight] = diagnoses.map(({ site }) => site !== undefined && lines.includes(place(site)));
    const isWrong = diagnoses.some(({ site, blamed }) => blamed && site && !lines.includes(place(site)));
    const named = isWrong ? 'wrong' : isRight ? 'led' : 'not known';
    const verdict = failed.verdict === 'pass' ? 'passed' : failed.verdict === 'error' ? 'error' : named;
    const what = `${basename(app)}, ${basename(path, '.json')}: ${name}`;
    attempts.push({ what, verdict, told: diagnoses[0]?.message ?? '', timesAsLong: seconds / passing.seconds });
    console.error(`${what}: ${verdict} in ${inSeconds(seconds)}. ${diagnoses.map(({ message }) => message).join(' ')}`);
  }
  return attempts;
}

/**
 * Each `--app` is a part's JSON file. An edit that passes the gate has nothing to diagnose, and is only listed. An error
 * counts as a failure that does not lead with the line.
 */
export async function causes({ folder, gpu, apps }: Workbench): Promise<Figure[]> {
  const parts = apps.filter((path) => path.endsWith('.json'));
  if (parts.length === 0) throw new Error('Name a file of planted edits with --app. docs/benchmarks.md describes it.');
  const attempts: Attempt[] = [];
  for (const [index, path] of parts.entries())
    attempts.push(...(await attemptPart(path, new Workbench(join(folder, `app-${index}`), { gpu }))));
  const failed = attempts.filter(({ verdict }) => verdict !== 'passed');
  const having = (verdict: Attempt['verdict']) => failed.filter((each) => each.verdict === verdict).length;
  const ratios = failed.map(({ timesAsLong }) => timesAsLong);
  const [usual = Number.NaN, worst = Number.NaN] = [median(ratios), max(ratios)];
  return [
    ...attempts.map(({ what, verdict, told, timesAsLong }) => ({
      what,
      measured: `${verdict}, ${timesAsLong.toFixed(1)} times a pass. ${told}`,
    })),
    {
      what: 'Failures that lead with the edited line',
      measured: `${having('led')} of ${failed.length}`,
      target: `9 in 10, of ${TARGET.edits} or more`,
      met: failed.length >= TARGET.edits && having('led') >= TARGET.leading * failed.length,
    },
    {
      what: 'Failures that blame a harmless line',
      measured: `${having('wrong')}`,
      target: '0',
      met: having('wrong') === 0,
    },
    {
      what: "A failing run's time over a passing one's, without times",
      measured: `median ${usual.toFixed(1)}, at most ${worst.toFixed(1)}`,
      target: `${TARGET.timesAsLong}`,
      met: worst <= TARGET.timesAsLong,
    },
  ];
}
