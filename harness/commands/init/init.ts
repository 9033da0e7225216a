import { join } from 'node:path';
import { messageOf } from '../../model/errors.js';
import { writeStored } from '../../system/stored-file.js';
import { CONFIG_FILE, configText } from './config-text.js';
import { findWarmup } from './first-look.js';
import { type Scaffold, scaffold } from './scaffold.js';

export interface Initialised extends Scaffold {
  /** What playing the page showed, when a config was written for one. */
  remark?: string;
}

/** Sets a project up, and tunes a new config to its page. A page that does not run yet keeps the defaults. */
export async function init(folder: string, progress: (message: string) => void): Promise<Initialised> {
  const made = await scaffold(folder);
  const isNew = made.changes.some(({ file, action }) => file === CONFIG_FILE && action === 'created');
  if (!isNew || !made.detected.page) return made;
  try {
    const warmup = await findWarmup(made.root, progress);
    if (warmup === undefined) return { ...made, remark: 'The page runs, and settles within the default warm-up.' };
    await writeStored(join(made.root, CONFIG_FILE), configText(made.detected, warmup));
    return {
      ...made,
      remark: `The page loads for longer than the default warm-up, so the config sets ${warmup} frames.`,
    };
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    return { ...made, remark: `The page could not be played yet, so the config keeps the default warm-up. ${cause}` };
  }
}
