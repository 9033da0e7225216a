import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterFile } from './cleanup.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY = join(REPOSITORY, 'dist/harness/cli/main.js');

/** The environment without what marks a CI system. */
export const outsideCi = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(CI|GITHUB_.*)$/.test(name)));

/** A user's project in a temporary folder, made of `files` (path to content), driven through the built binary. */
export function createProject(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'fg-test-')));
  afterFile(() => rmSync(root, { recursive: true, force: true }));
  const project = {
    root,
    path: (file) => join(root, file),
    read: (file) => readFileSync(join(root, file), 'utf8'),
    write(more) {
      for (const [file, content] of Object.entries(more)) {
        mkdirSync(dirname(join(root, file)), { recursive: true });
        writeFileSync(join(root, file), content);
      }
      return project;
    },
    /** Replaces text, and throws when it is not there, so that a planted fault cannot silently miss. */
    edit(file, from, to) {
      const text = project.read(file);
      if (!text.includes(from)) throw new Error(`${file} does not contain: ${from}`);
      return project.write({ [file]: text.replace(from, () => to) });
    },
    /** Copies files or folders of this repository to the same paths in the project. */
    copy(...paths) {
      for (const path of paths) cpSync(join(REPOSITORY, path), join(root, path), { recursive: true });
      return project;
    },
    /** Lets the project import this repository's packages, such as three. */
    linkModules() {
      symlinkSync(join(REPOSITORY, 'node_modules'), join(root, 'node_modules'), 'junction');
      return project;
    },
    /** Starts the binary outside any CI system; `done` resolves as `framegate` does. */
    start(args, env = {}) {
      const child = spawn(process.execPath, [BINARY, ...args], {
        cwd: root,
        env: { ...outsideCi(), NO_COLOR: '1', ...env },
      });
      const output = { stdout: '', stderr: '' };
      for (const stream of ['stdout', 'stderr']) {
        child[stream].setEncoding('utf8').on('data', (text) => {
          output[stream] += text;
        });
      }
      return { child, output, done: once(child, 'close').then(([status]) => ({ status, ...output })) };
    },
    /** Resolves to `{ status, stdout, stderr }`. */
    framegate: (...args) => project.start(args).done,
    result: (out = 'bench-results') => JSON.parse(project.read(join(out, 'result.json'))),
  };
  return project.write(files);
}
