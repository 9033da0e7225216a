import * as launch from '../../harness/browser/launch.js';

const { launchBrowser, closeBrowser } = launch;
/** Each browser's settings, as text. They end with this process, as any browser of the harness does. */
const settingsOf = new WeakMap();
const idle = new Set();

/** A browser that an earlier test has finished with, or else a new one. */
export async function borrowBrowser(settings) {
  const wanted = JSON.stringify(settings);
  const browser = [...idle].find((each) => each.connected && settingsOf.get(each) === wanted);
  if (idle.delete(browser)) return browser;
  const launched = await launchBrowser(settings);
  settingsOf.set(launched, wanted);
  return launched;
}

/** A browser that still holds a case's context may have hung, so it is not lent again. */
export async function returnBrowser(browser) {
  if (browser.connected && browser.browserContexts().length === 1) idle.add(browser);
  else await closeBrowser(browser);
}
