import { onExit } from 'signal-exit';
import { newTempFolder, removeTempFolder } from '../harness/system/temp-folder.js';

/** An empty folder that lasts until the process ends. */
export function scratchFolder(): string {
  const folder = newTempFolder('ci');
  onExit(() => removeTempFolder(folder));
  return folder;
}
