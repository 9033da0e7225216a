import { type Line, render, styled } from '../../reports/terminal-text.js';
import { changeLines, doubtLines, helpLines, startLines, waitingLines } from '../../reports/terminal-watch.js';
import type { RunOptions } from '../commands/run/run.js';
import { Watch, type WatchListener } from '../commands/watch/watch.js';
import { hideSecrets, hideSecretsIn } from '../model/url-names.js';
import { Keyboard } from './keyboard.js';
import { endProgress, type PrintFlags, printProgress, printRun, screen } from './output.js';

export interface WatchFlags {
  watch?: boolean;
  clearScreen?: boolean;
}

type Shown = PrintFlags & WatchFlags & { command: string };

const CLEAR_SCREEN = '\x1b[1;1H\x1b[J';

function print(lines: Line[]): void {
  endProgress();
  process.stdout.write(render(lines, screen().color));
}

function printer(shown: Shown, filter: () => readonly string[]): WatchListener {
  const { stdin, stdout } = process;
  let isFirst = true;
  return {
    onStart(files, request) {
      if (stdout.isTTY && shown.clearScreen && process.env.TERM !== 'dumb') stdout.write(CLEAR_SCREEN);
      else if (!isFirst) print([[]]);
      const title = isFirst ? 'WATCH' : request.update ? 'UPDATE' : 'RERUN';
      print(startLines(title, files.map(hideSecrets), (request.filter ?? filter()).map(hideSecrets)));
      isFirst = false;
    },
    onDoubt({ id, findings }) {
      const told = structuredClone({ id, findings });
      hideSecretsIn(told);
      print(doubtLines(told));
    },
    onResult(run, changes) {
      printRun(run, shown);
      print([...(changes ? changeLines(changes, run, shown.tables) : []), ...waitingLines(run.verdict, stdin.isTTY)]);
    },
    onCancel: (isLast) => print(isLast ? waitingLines(undefined, stdin.isTTY) : [['Cancelled, to start again.']]),
    onTrouble: (message) => print([[styled('yellow', message)]]),
  };
}

/** `run --watch`. It resolves when q is pressed, and leaves the last run's exit status. */
export async function watchInTerminal(options: RunOptions, shown: Shown): Promise<void> {
  const watch: Watch = new Watch(
    { ...options, onProgress: printProgress },
    printer(shown, () => watch.filter),
  );
  const measureAll = () => {
    watch.filter = [];
    watch.request({ cache: false });
  };
  const chooseFilter = async (given?: string) => {
    const text = (given ?? (await keyboard.ask("\nA part of a case's id, or nothing for all: ")))?.trim();
    if (text === undefined) return print(waitingLines(watch.last?.verdict, true));
    watch.filter = text ? [text] : [];
    watch.request();
  };
  const actions: Record<string, (text?: string) => unknown> = {
    a: measureAll,
    return: measureAll,
    r: () => watch.request({ cache: false }),
    f() {
      const failed = watch.last?.cases.filter(({ verdict }) => verdict === 'fail' || verdict === 'error') ?? [];
      if (failed.length > 0) watch.request({ cache: false, filter: failed.map(({ id }) => id) });
      else print([['No case has failed.']]);
    },
    u: () => watch.request({ update: true }),
    p: chooseFilter,
    t: chooseFilter,
    h: () => print(helpLines()),
  };
  const keyboard = new Keyboard((name, text) => {
    if (name === 'q') watch.stop();
    else if (!watch.isRunning) actions[name]?.(text);
    else if (name in actions || name === 'c' || name === 'space') watch.cancel();
  });
  await watch.start().finally(() => keyboard.close());
  endProgress();
}
