import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

/** An empty folder that lasts until the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'framegate-ci-'));
  onExit(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
