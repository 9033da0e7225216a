import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from '../model/errors.js';
import { isWithin } from '../revisions/paths.js';
import { isIgnored } from '../revisions/repository.js';
import type { PlannedCase } from '../targets/cases.js';
import type { Target } from '../targets/project.js';
import { openSite, type Site } from '../targets/site.js';
import type { Side } from './sides.js';

/**
 * Why the base has no measurement. `added`: the change brought the case, so none is to be expected. `unbuilt`: it does
 * not build there. `fault`: it should have had one.
 */
export interface Absence {
  kind: 'added' | 'unbuilt' | 'fault';
  reason: string;
}

/** How the base serves one of the head's targets. */
export type Counterpart =
  | {
      site: Site;
      /** The change wrote or edited this scenario, so it may use what the base does not have. */
      isEdited: boolean;
      /** What a second page does in its own way. */
      own?: Pick<PlannedCase, 'ready' | 'settled' | 'prepare'>;
    }
  | Absence;

async function whyAbsent(path: string, base: Side, head: Side): Promise<Absence> {
  if (!isWithin(head.top, resolve(head.root, path))) {
    const reason = `${path} is outside the repository, so ${base.label} does not have it. Run this in its own repository.`;
    return { kind: 'fault', reason };
  }
  if (!existsSync(join(head.top, '.git')) || !(await isIgnored(head.root, path))) {
    return { kind: 'added', reason: `${path} does not exist in ${base.label}.` };
  }
  return head.config.build === undefined
    ? {
        kind: 'fault',
        reason: `Git ignores ${path}, so ${base.label} does not have it. Set \`build\` in the config to the command that makes it.`,
      }
    : { kind: 'unbuilt', reason: `The build of ${base.label} does not make ${path}.` };
}

/** Serves one of the head's targets from another revision. */
export async function openCounterpart(target: Target, base: Side, head: Side): Promise<Counterpart> {
  const file = resolve(base.root, target.path);
  const start = target.kind === 'folder' && target.page.path === undefined ? join(file, 'index.html') : file;
  if (target.kind !== 'scenario' && target.kind !== 'url' && !existsSync(start))
    return whyAbsent(target.path, base, head);
  const textOf = (path: string) => existsSync(path) && readFileSync(path, 'utf8');
  const isEdited = target.kind === 'scenario' && textOf(file) !== textOf(base.tree.sourceOf?.(file) ?? file);
  try {
    return { site: await openSite(target, base.tree, base.config), isEdited };
  } catch (error) {
    return { kind: isEdited ? 'added' : 'unbuilt', reason: `In ${base.label}, ${target.path}: ${messageOf(error)}` };
  }
}
