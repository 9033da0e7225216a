import { delimiter, dirname, join } from 'node:path';
import { upwards } from '../system/paths.js';
import { envOutsideHook } from './repository.js';

/** The environment of an install or a build that runs in `cwd`, within the copy `top`. */
export function envInCopy(top: string, cwd: string): NodeJS.ProcessEnv {
  // What `npm run` tells its scripts describes the user's own tree.
  const inherited = Object.entries(envOutsideHook()).filter(
    ([name]) => !/^(path|init_cwd|npm_(package_.*|lifecycle_.*|config_local_prefix))$/i.test(name),
  );
  const bins = upwards(cwd, top).map((folder) => join(folder, 'node_modules', '.bin'));
  return {
    ...Object.fromEntries(inherited),
    PATH: [...bins, process.env.PATH].join(delimiter),
    GIT_CEILING_DIRECTORIES: dirname(top),
    YARN_NODE_LINKER: 'node-modules',
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    // An old commit cannot approve its install scripts any more. They still do not run.
    pnpm_config_strict_dep_builds: 'false',
    // `pnpm run` would install again over borrowed or swapped packages.
    pnpm_config_verify_deps_before_run: 'false',
  };
}
