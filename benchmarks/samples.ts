// Whether every page of a set of samples that runs in a plain browser is measured, and then passes unchanged.
import { once } from 'node:events';
import { cp } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import puppeteer, { type Browser } from 'puppeteer-core';
import sirv from 'sirv';
import { glob } from 'tinyglobby';
import { resolveBrowser } from '../harness/browser/find.js';
import { flagsFor } from '../harness/browser/launch.js';
import { detailsOf } from './case-details.js';
import { type Figure, inSeconds, Workbench } from './workbench.js';

const WATCHED_MS = 1500;
const NO_OTHER_HOST = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

/** Why a page does not run by itself. It runs if it has a canvas and throws nothing. */
async function faultOf(browser: Browser, url: string): Promise<string | undefined> {
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('dialog', (dialog) => dialog.dismiss());
  try {
    await page.goto(url);
    await delay(WATCHED_MS);
    return errors[0] ?? ((await page.$('canvas')) ? undefined : 'It has no canvas.');
  } finally {
    await page.close();
  }
}

async function pagesThatRun({ folder, gpu }: Workbench, pages: string[]): Promise<string[]> {
  const server = createServer(sirv(join(folder, 'site'), { dev: true })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const args = [...flagsFor(gpu, 'count'), NO_OTHER_HOST];
  const browser = await puppeteer.launch({ executablePath: await resolveBrowser(), args, headless: 'shell' });
  try {
    const running: string[] = [];
    for (const page of pages) {
      const fault = await faultOf(browser, `${origin}/${page}`);
      if (fault) console.error(`  ${page} does not run by itself: ${fault.split('\n')[0]}`);
      else running.push(page);
    }
    return running;
  } finally {
    await browser.close();
    server.close();
  }
}

async function measureSet(bench: Workbench, set: string): Promise<Figure[]> {
  await cp(set, join(bench.folder, 'site'), { recursive: true });
  const pages = (await glob('*/**/*.html', { cwd: set })).sort();
  const running = await pagesThatRun(bench, pages);
  const gate = async (names: string[], flag: string) => {
    if (names.length === 0) return { cases: [], seconds: 0 };
    const targets = names.map((name) => ({ name, target: 'site', path: `/${name}` }));
    await bench.configure({ targets });
    const { run, seconds } = await bench.framegate(['run', '--counts-only', flag], { countsErrors: true });
    if (run.error) throw new Error(run.error);
    for (const line of run.cases.flatMap(detailsOf)) console.error(`  ${line}`);
    return { cases: run.cases, seconds };
  };
  const first = await gate(running, '--update');
  const measured = first.cases.filter(({ verdict }) => verdict !== 'error').map(({ id }) => id);
  const passed = (await gate(measured, '--ci')).cases.filter(({ verdict }) => verdict === 'pass');
  return [
    {
      what: `${basename(set)}: pages that run in a plain browser, and are measured`,
      measured: `${measured.length} of ${running.length}, in ${inSeconds(first.seconds)}; ${pages.length - running.length} more do not run`,
      target: 'all',
      met: measured.length > 0 && measured.length === running.length,
    },
    {
      what: `${basename(set)}: those that pass on their baselines`,
      measured: `${passed.length} of ${measured.length}`,
      target: 'all',
      met: passed.length === measured.length,
    },
  ];
}

export async function samples({ folder, gpu, apps }: Workbench): Promise<Figure[]> {
  if (apps.length === 0) return [{ what: 'Samples', measured: 'no folder was given with `--app`' }];
  const figures: Figure[] = [];
  for (const [index, set] of apps.entries())
    figures.push(...(await measureSet(new Workbench(join(folder, `set-${index}`), { gpu }), set)));
  return figures;
}
