import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';

/**
 * Puppeteer listens for no error of the browser's process, and stops listening on its pipes when it disconnects. A
 * file that cannot be run, or a pipe reset by a dying browser, would then crash Node. Both also fail the commands
 * under way, which is where they are reported.
 *
 * Until the returned function is called, this hears those errors for any new process with `mark` in an argument.
 */
export function hearProcessErrors(mark: string): () => void {
  // Puppeteer hands the process over only after a good start. Node announces it before it has arguments or pipes.
  const onProcess = (message: unknown) =>
    process.nextTick(() => {
      const child = (message as { process: ChildProcess }).process;
      if (!child.spawnargs?.some((argument) => argument.includes(mark))) return;
      for (const source of [child, ...(child.stdio ?? [])]) source?.on('error', () => {});
    });
  subscribe('child_process', onProcess);
  return () => unsubscribe('child_process', onProcess);
}
