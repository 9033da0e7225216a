import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PAINTER, pageScript } from './pages.js';
import { REPOSITORY } from './project.js';

/** A page as Vite lays it out. `paint(2)` in src/main.js is its number of draws. */
export const APP = {
  'index.html': '<!doctype html><body><script type="module" src="/src/main.js"></script>',
  'src/main.js': pageScript('loop(() => paint(2));'),
  'src/painter.js': PAINTER,
};

export function link(project, path, target) {
  mkdirSync(dirname(project.path(path)), { recursive: true });
  symlinkSync(target, project.path(path));
}

/** Gives a project just these of the repository's packages. */
export function lendPackages(project, names) {
  for (const name of names) link(project, `node_modules/${name}`, join(REPOSITORY, 'node_modules', name));
}

/** Runs a command line as a user would in the project, outside any CI system or test runner. */
export function shell(project, line) {
  const own = Object.entries(process.env).filter(([name]) => !/^(CI|NODE_ENV|(GITHUB|VITEST|npm)_?.*)$/.test(name));
  const env = { ...Object.fromEntries(own), NO_COLOR: '1', npm_config_offline: 'true', ...project.env };
  return new Promise((resolve) => {
    execFile('sh', ['-c', line], { cwd: project.root, env }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** The code blocks of a page of the manual that are in `language`. */
export function codeBlocks(page, language) {
  const text = readFileSync(join(REPOSITORY, page), 'utf8');
  return [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].filter(([, each]) => each === language).map((match) => match[2]);
}
