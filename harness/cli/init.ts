import { Command } from 'commander';
import { plainLine } from '../../reports/wording.js';
import { init } from '../commands/init/init.js';
import type { Scaffold } from '../commands/init/scaffold.js';
import { endProgress, printProgress } from './output.js';

const EXAMPLES = `
It measures the app's own page where there is one, and plays that once to find when it has loaded. Otherwise it writes
a first scenario. It overwrites nothing: package.json gains a script and .gitignore some lines, and any other file that
exists is kept.

Examples:
  framegate init                          in the folder of your app's package.json
  cd packages/viewer && framegate init    one package of a workspace`;

function found({ detected: { page, engine, packageManager } }: Scaffold): string {
  const app = page ? `${page.file}${page.isVite ? ', built by Vite' : ''}` : 'no page';
  return `Found: ${[app, ...(engine ? [engine] : []), packageManager].join('; ')}.`;
}

function nextSteps({
  detected: { packageManager, hasFramegate, repository },
  script,
  uncommitted,
}: Scaffold): string[] {
  const gate = script ? `${packageManager} run ${script}` : 'npx framegate run';
  const steps = [
    ...(hasFramegate ? [] : ['Add framegate to devDependencies, which the script and the workflows need.']),
    ...uncommitted.map(
      (file) => `CI will lack ${file}. Move it to a folder that git tracks, install it again, and rerun init.`,
    ),
    `Record the baselines: ${gate}${script && packageManager === 'npm' ? ' --' : ''} --update`,
    `Commit baselines/ with the files above${repository ? '' : ' (this folder is not in a git repository yet)'}.`,
    `After a change, run the gate: ${gate}`,
    ...(packageManager === 'bun' ? ['For CI with Bun, write a workflow: see node_modules/framegate/docs/ci.md.'] : []),
  ];
  return steps.map((step, index) => `  ${index + 1}. ${step}`);
}

export function initCommand(): Command {
  return new Command('init')
    .description('write a config, an npm script and the workflows')
    .addHelpText('after', EXAMPLES)
    .action(async () => {
      const made = await init('.', printProgress);
      endProgress();
      const changes = made.changes.map(({ file, action }) => `  ${action.padEnd(10)}${file}`);
      console.log(
        [found(made), '', ...changes, '', ...(made.remark ? [made.remark, ''] : []), 'Next:', ...nextSteps(made)]
          .map(plainLine)
          .join('\n'),
      );
    });
}
