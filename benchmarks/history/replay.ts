import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FramegateError } from '../../harness/model/errors.js';
import type { Gpu } from '../../harness/model/result.js';
import { git } from '../../harness/revisions/repository.js';
import { readStored, writeStored } from '../../harness/system/stored-file.js';
import { timeAgainstParent } from './clock.js';
import { gate } from './gate.js';
import { ScratchTree, type Subject } from './scratch-tree.js';
import { type Step, servesSame, stepSchema } from './step.js';

interface Settings {
  out: string;
  deadline: number;
  gpu: Gpu;
  /** The seconds for which each case is timed against its parent. Without it, nothing is timed. */
  clock?: number;
}

/**
 * Yields each commit's step, oldest first. Steps are kept in `out`, with their reports and baselines, and one that is
 * there is not measured again. After `deadline` no further commit is begun.
 */
export async function* replay(subject: Subject, commits: string[], { out, deadline, gpu, clock }: Settings) {
  const tree = new ScratchTree(subject, join(out, 'tree'));
  let baselines: string | undefined;
  let parent: Step | undefined;
  for (const hash of commits) {
    const folder = join(out, 'commits', hash);
    const [file, recorded] = [join(folder, 'step.json'), join(folder, 'baselines')];
    if (!existsSync(file)) {
      if (Date.now() >= deadline) return;
      await rm(folder, { recursive: true, force: true });
      const title = await git(subject.repository, ['log', '-1', '--format=%s', hash]);
      const step: Step = { hash, subject: title, isRecorded: false };
      try {
        await tree.moveTo(hash, baselines);
        await tree.install();
        const options = { cwd: tree.root, config: tree.config, gpu };
        Object.assign(step, await gate({ ...options, out: folder }));
        if (clock && parent && !servesSame(step, parent))
          step.clock = await timeAgainstParent({ ...options, out: join(folder, 'clock') }, clock);
      } catch (error) {
        if (!(error instanceof FramegateError)) throw error;
        step.error = error.message;
      }
      if (step.isRecorded) await cp(tree.baselines, recorded, { recursive: true });
      await writeStored(file, JSON.stringify(step));
    }
    const step = await readStored(file, stepSchema, {
      what: 'step',
      remedy: 'Delete it to measure that commit again.',
    });
    if (step.isRecorded) baselines = recorded;
    parent = step;
    yield step;
  }
}
