import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProject, REPOSITORY } from '../support/project.js';
import { createRepository } from '../support/repository.js';
import { startGitHub, TOKEN } from './github-stand-in.js';

const SCRIPT = join(REPOSITORY, 'dist/ci/github/main.js');
export const FORK = { id: 2, owner: { login: 'visitor' } };

/** A repository whose origin is a local bare one, with a stand-in for GitHub. The project lies in `folder`. */
export async function hostProject(files = {}, folder = '') {
  const github = await startGitHub();
  const repository = createRepository(files);
  const origin = createProject().root;
  repository.git('init', '--bare', '--initial-branch=main', origin);
  repository.git('remote', 'add', 'origin', origin);
  repository.git('push', 'origin', 'main');
  let runs = 0;

  /** One run of a workflow. Its folder stands for the artifacts, and `step` runs a command as the action does. */
  function workflowRun(event = {}) {
    const id = ++runs;
    const temp = createProject({ 'event.json': JSON.stringify(event), 'step-summary.md': '' });
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GITHUB|FRAMEGATE)_/.test(name))),
      ...repository.env,
      GITHUB_ACTIONS: 'true',
      GITHUB_API_URL: github.url,
      GITHUB_SERVER_URL: github.url,
      GITHUB_REPOSITORY: 'team/game',
      GITHUB_TOKEN: TOKEN,
      GITHUB_RUN_ID: String(id),
      GITHUB_EVENT_PATH: temp.path('event.json'),
      GITHUB_STEP_SUMMARY: temp.path('step-summary.md'),
    };
    const step = (command, ...args) =>
      new Promise((resolve) => {
        const words = [SCRIPT, command, '--out', temp.root, ...args];
        execFile(process.execPath, words, { cwd: repository.path(folder), env }, (error, stdout, stderr) =>
          resolve({ status: error ? error.code : 0, log: stdout + stderr }),
        );
      });
    const patch = temp.path('report/baselines.patch');
    return { ...temp, id, env, step, patch, hasPatch: () => existsSync(patch), result: () => temp.result('report') };
  }

  /** Opens pull request 7 from a fork, or moves it to `sha`. */
  function pushToPullRequest(sha) {
    github.pulls[0] = { number: 7, state: 'open', head: { sha, label: 'visitor:feature', repo: FORK } };
  }

  /** The commenting workflow, after `run` has ended. */
  function commentOn(run, sha, conclusion) {
    const source = { id: run.id, event: 'pull_request', conclusion, head_sha: sha, head_branch: 'feature' };
    const event = { workflow_run: { ...source, head_repository: FORK, pull_requests: [] } };
    return workflowRun(event).step('comment', '--out', run.root);
  }

  const inOrigin = (...args) => repository.git(`--git-dir=${origin}`, ...args);
  const nights = () => inOrigin('ls-tree', '-r', '--name-only', 'framegate-history').split('\n');
  return { ...repository, github, origin, inOrigin, nights, workflowRun, pushToPullRequest, commentOn };
}

/** The documented sample of a result, for tests that need no browser. */
export const sampleResult = (more = {}) => ({
  ...JSON.parse(readFileSync(join(REPOSITORY, 'tests/fixtures/formats/result-1.json'), 'utf8')),
  ...more,
});
