import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createProject } from './project.js';

const SETTINGS = [
  'user.name=Test',
  'user.email=test@example.com',
  'commit.gpgsign=false',
  'protocol.file.allow=always',
];

/** A project that is a git repository, with `files` as its first commit. Its `framegate` has a cache of its own. */
export function createRepository(files = {}) {
  const project = createProject({ '.gitignore': 'node_modules\ndist\nbench-results\n', ...files });
  const cache = createProject().root;
  const git = (...args) =>
    execFileSync('git', [...SETTINGS.flatMap((each) => ['-c', each]), ...args], { cwd: project.root, stdio: 'pipe' })
      .toString()
      .trim();
  const commit = (more = {}, subject = 'Change') => {
    project.write(more);
    git('add', '--all');
    git('commit', '--allow-empty', '--message', subject);
    return git('rev-parse', 'HEAD');
  };
  git('init', '--initial-branch=main');
  const first = commit({}, 'Start');
  const env = { FRAMEGATE_CACHE_DIR: cache };
  return { ...project, git, commit, first, cache, env, framegate: (...args) => project.start(args, env).done };
}

/** Every file and link under a folder, .git included, with its content and the time it was written. */
export function snapshot(folder) {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) return [path, ...snapshot(path)];
    const content = stats.isSymbolicLink() ? readlinkSync(path) : readFileSync(path);
    return `${path} ${stats.mtimeMs} ${createHash('sha1').update(content).digest('hex')}`;
  });
}
