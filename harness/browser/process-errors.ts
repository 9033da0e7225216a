import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setTimeout as delay } from 'node:timers/promises';

const LAST_WORDS_MS = 2000;

export interface ProcessWatch {
  /** What the process printed, once it has finished printing. */
  complaint(): Promise<string>;
  stop(): void;
}

/**
 * Puppeteer listens for no error of the browser's process, and stops listening on its pipes when it disconnects. A
 * file that cannot be run, or a pipe reset by a dying browser, would then crash Node. It also drops what a browser on
 * a pipe printed, which is where Chrome says why it cannot start.
 *
 * Until `stop`, this hears both for any new process with `mark` in an argument.
 */
export function hearProcessErrors(mark: string): ProcessWatch {
  let printed = '';
  let ended: Promise<unknown> | undefined;
  let isWatching = true;
  const hear = (text: unknown) => {
    if (isWatching) printed += text;
  };
  // Puppeteer hands the process over only after a good start. Node announces it before it has arguments or pipes.
  const onProcess = (message: unknown) =>
    process.nextTick(() => {
      const child = (message as { process: ChildProcess }).process;
      if (!child.spawnargs?.some((argument) => argument.includes(mark))) return;
      for (const source of [child, ...(child.stdio ?? [])]) source?.on('error', () => {});
      ended = new Promise((resolve) => child.stderr?.on('data', hear).on('close', resolve));
    });
  subscribe('child_process', onProcess);
  return {
    async complaint() {
      await Promise.race([ended, delay(LAST_WORDS_MS, undefined, { ref: false })]);
      // A stack trace and the registers follow the line that matters.
      return /^\[.*:FATAL:.*/m.exec(printed)?.[0] ?? printed.trim().slice(-1000);
    },
    stop() {
      isWatching = false;
      unsubscribe('child_process', onProcess);
    },
  };
}
