import { posix } from 'node:path';
import type { DetectedProject } from './detect-project.js';

/** Vite builds into this folder, so that the app's real `dist` never gains source maps. */
export const BUILD_FOLDER = '.framegate';
export const SITE = `${BUILD_FOLDER}/site`;
const EXEC = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx' };
const VITE_BUILD = /\bvite(?: +-\S+(?: +[^\s&|;-]\S*)?)*? +build\b[^&|;<>]*/;

/** The call of Vite in the script `name`, or in a script that it names. */
function viteCallIn(scripts: DetectedProject['scripts'], name: string): string | undefined {
  const { [name]: script = '', ...others } = scripts;
  const named = script.split(/[\s"'&|;]+/).filter((word) => Object.hasOwn(others, word));
  return VITE_BUILD.exec(script)?.[0].trim() ?? named.map((each) => viteCallIn(others, each)).find(Boolean);
}

/** The config's `build`: the project's own script with its hooks, and for Vite a site with source maps in `SITE`. */
export function buildCommand({ page, scripts, packageManager }: DetectedProject): string | undefined {
  const own = scripts.build?.trim() && `${packageManager} run build`;
  if (!page?.isVite) return own || undefined;
  // Vite counts outDir from its root, and an app that is deployed under a path is served here from the top.
  const viteRoot = posix.dirname(page.file);
  const flags = `--sourcemap --base=/ --outDir ${posix.relative(`/${viteRoot}`, `/${SITE}`)}`;
  const call = viteCallIn(scripts, 'build');
  const vite = `${EXEC[packageManager]} ${call ?? 'vite build'} ${flags}`;
  if (!own || !call) return `${own ? `${own} && ` : ''}${vite} --emptyOutDir`;
  if (scripts.build?.trim().endsWith(call) && !scripts.postbuild) {
    return `${own}${packageManager === 'npm' ? ' --' : ''} ${flags} --emptyOutDir`;
  }
  // Flags would not reach Vite, or later steps work on its usual folder. So Vite builds again, over a copy of that.
  const outDir = posix.join(viteRoot, /--outDir[ =]([\w./-]+)/.exec(call)?.[1] ?? page.outDir ?? 'dist');
  const copy = `fs.rmSync('${SITE}', { recursive: true, force: true }); fs.cpSync('${outDir}', '${SITE}', { recursive: true })`;
  return `${own} && node -e "${copy}" && ${vite} --no-emptyOutDir`;
}
