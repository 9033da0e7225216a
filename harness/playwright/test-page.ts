import type { Page as PlaywrightPage } from '@playwright/test';
import { sum } from 'd3-array';
import puppeteer, { type CDPSession, type Page } from 'puppeteer-core';
import { watchFaults } from '../browser/faults.js';
import { Loads } from '../browser/loads.js';
import type { Loan } from '../browser/loan.js';
import { BrowserSlot } from '../browser/pool.js';
import { injectEverywhere, probeScript } from '../browser/probe-script.js';
import { Session } from '../browser/session.js';
import type { Tab } from '../browser/tab.js';
import { FramegateError } from '../model/errors.js';
import type { Hold } from '../model/lending.js';
import type { PlannedCase } from '../model/planned-case.js';
import { type ProbeSettings, type RealmState, statusSchema } from '../model/protocol.js';
import { resolveSettings } from '../model/settings.js';
import { noteSecrets } from '../model/url-names.js';
import { secretsInHeaders } from '../model/url-secrets.js';
import { secretsIn } from '../targets/login.js';
import { Mailbox } from './mailbox.js';
import type { Setup } from './setup.js';
import { siteOf } from './site.js';

const TOO_LATE =
  'The page was loaded before framegate could watch it. Name `frames` among the parameters of the test itself, and open the page in that test, its fixtures or `beforeEach`. A popup cannot be measured.';

/** A test's page, as Puppeteer sees it beside Playwright. */
export class TestPage implements Loan {
  readonly loads: Loads;
  /** Its loads are readings of this page. */
  readonly slot: BrowserSlot;
  /** Of the next reading. */
  seed = 0;
  /** The seconds that the page's clock showed when the last reading began. */
  age = 0;
  readonly #mailbox: Mailbox;
  #tab: Tab | undefined;
  #hasProbe = false;
  #atHold: RealmState[] = [];
  #calledAt = 0;

  private constructor(
    readonly original: PlaywrightPage,
    readonly page: Page,
    readonly client: CDPSession,
    readonly setup: Setup,
  ) {
    this.loads = new Loads(page);
    this.#mailbox = new Mailbox(client);
    const { gpu, timeout } = setup.options;
    this.slot = Object.assign(new BrowserSlot({ executable: '', gpu }, timeout), { loan: this });
  }

  static async open(original: PlaywrightPage, browserURL: string, setup: Setup): Promise<TestPage> {
    const session = await original.context().newCDPSession(original);
    const { targetInfo } = await session.send('Target.getTargetInfo');
    await session.detach();
    const browser = await puppeteer.connect({ browserURL, defaultViewport: null, protocolTimeout: 0 });
    original.once('close', () => void browser.disconnect());
    // Puppeteer keeps the protocol's id, and leaves it out of its types.
    const target = await browser.waitForTarget((each) => Reflect.get(each, '_targetId') === targetInfo.targetId);
    const page = await target.asPage();
    const lent = new TestPage(original, page, await page.createCDPSession(), setup);
    await lent.#prepare();
    return lent;
  }

  /** The page as a case, where it is now. */
  plan(): PlannedCase {
    const site = siteOf(this.original, this.client, this.setup.sources);
    return { id: '', scenario: '', params: {}, kind: 'page', site, settings: resolveSettings('page', {}), checks: [] };
  }

  async begin(tab: Tab, counting: ProbeSettings['counting'], attach: () => Promise<void>): Promise<void> {
    await attach();
    if (!this.#hasProbe) await this.#install(counting);
    await this.#openMailbox();
    await this.#noteLogin();
    const hold: Hold = { seed: this.seed, drawsMeasured: counting?.everyFrame ?? false };
    this.age = Number(await this.call('realm.restart', [hold]));
    // What went wrong before is the test's to judge.
    await this.call('realm.glErrors', []);
    await this.call('settle', ['never']);
    this.#atHold = await this.#states();
    this.loads.notes.length = 0;
    this.loads.forget();
    this.#tab = tab;
  }

  call(path: string, args: unknown[]): Promise<unknown> {
    this.#calledAt = Number.POSITIVE_INFINITY;
    return this.#mailbox.call(path, args).finally(() => {
      this.#calledAt = performance.now();
    });
  }

  /** For how long the page has been asked nothing. */
  get secondsIdle(): number {
    return (performance.now() - this.#calledAt) / 1000;
  }

  /** What the page has drawn in this reading so far, and whether a timer is pending. */
  async sinceHold(): Promise<{ drawn: string; hasTimers: boolean }> {
    const now = await this.#states();
    const added = (name: 'draws' | 'vertices') =>
      sum(now, ({ activity }) => activity[name]) - sum(this.#atHold, ({ activity }) => activity[name]);
    return { drawn: `${added('draws')} ${added('vertices')}`, hasTimers: now.some(({ nextTimer }) => nextTimer) };
  }

  /** Lets time run again, unless the page has gone. It does not wait, since the page may hang. */
  release(): void {
    this.#tab = undefined;
    this.call('realm.restart', []).catch(() => {});
  }

  /** Whether it has drawn, but so far only in 2D. */
  async drawsOnlyIn2d(): Promise<boolean> {
    const drawn = (await this.#states()).flatMap(({ surfaces }) => surfaces.filter((each) => each.drawn));
    return drawn.length > 0 && drawn.every(({ api }) => api === '2d');
  }

  /** However the test logged in, its cookies and stored credentials must reach no report. */
  async #noteLogin(): Promise<void> {
    const { origin, protocol } = new URL(this.page.url());
    if (!protocol.startsWith('http')) return;
    const [cookies, { entries }] = await Promise.all([
      this.original.context().cookies(),
      this.client.send('DOMStorage.getDOMStorageItems', {
        storageId: { securityOrigin: origin, isLocalStorage: true },
      }),
    ]);
    noteSecrets([...cookies.map(({ value }) => value), ...secretsIn(Object.fromEntries(entries))]);
  }

  async #openMailbox(): Promise<void> {
    if (!(await this.#mailbox.open())) throw new FramegateError(TOO_LATE);
  }

  async #states(): Promise<RealmState[]> {
    await this.#openMailbox();
    return statusSchema.shape.realms.parse(await this.call('realm.states', []));
  }

  /** An empty reading, in which the instruments set up what must be there before the page loads. */
  async #prepare(): Promise<void> {
    const { page, client, setup } = this;
    page.on('close', () => this.#mailbox.close('The page was closed.'));
    this.original.on('request', (request) => noteSecrets(secretsInHeaders(Object.entries(request.headers()))));
    page.on('console', (message) => {
      for (const handle of message.args()) handle.dispose().catch(() => {});
    });
    await watchFaults(page, client, (fault) => this.#tab?.report(fault));
    if (page.url() !== 'about:blank') throw new FramegateError(TOO_LATE);
    // The page cannot be loaded again to look for causes, so it is always ready to give them.
    const options = { causes: true, profile: false, everyFrame: false };
    const counting = { ...options, instruments: setup.instruments.map(({ id }) => id) };
    const beforeLoad = async (session: Session) => {
      for (const instrument of setup.instruments) await instrument.attach(session, { ...options, causes: false });
    };
    await Session.use(this.slot, this.plan(), { counting, beforeLoad }, async () => {});
    this.release();
  }

  async #install(counting: ProbeSettings['counting']): Promise<void> {
    this.#hasProbe = true;
    const expression = probeScript({ counting, kind: 'page', allowsBlank: false, isLent: true });
    await this.#mailbox.listen(Reflect.get(this.page.mainFrame(), 'client'));
    await injectEverywhere(this.page, expression, true);
    // `setContent` keeps the first window.
    await this.client.send('Runtime.evaluate', { expression });
  }
}
