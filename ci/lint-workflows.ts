// Runs actionlint, which must be on the PATH, on this repository's workflows and on each kind that `init` writes.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { $ } from 'zx/core';
import { scratchFolder } from '../action/scratch.js';
import { workflowFiles } from '../harness/commands/init/workflows.js';
import { git } from '../harness/revisions/repository.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { writeStored } from '../harness/system/stored-file.js';

const EXTRAS = { lfs: 'assets', hasSubmodules: true, ignoresLockfile: true } as const;

async function lint(what: string, cwd: string): Promise<void> {
  const { ok } = await $({ cwd, stdio: 'inherit', nothrow: true })`actionlint`;
  console.log(`${ok ? 'passed' : 'FAILED'}: ${what}`);
  if (!ok) process.exitCode = 1;
}

await lint('this repository', PACKAGE_ROOT);
for (const packageManager of ['npm', 'pnpm', 'yarn'] as const) {
  for (const folder of ['', 'packages/web', "Tom's game: #2"]) {
    const top = scratchFolder();
    await git(top, ['init']);
    // With the action in its place, actionlint checks the inputs that the workflows give it.
    cpSync(join(PACKAGE_ROOT, 'action.yml'), join(top, folder, 'node_modules/framegate/action.yml'));
    for (const [path, text] of Object.entries(
      workflowFiles({ packageManager, folder, ...(folder === 'packages/web' && EXTRAS) }),
    )) {
      await writeStored(join(top, path), text);
    }
    await lint(`${packageManager} in ./${folder}`, top);
  }
}
