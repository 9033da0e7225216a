import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { foreignCodeOf } from '../browser/foreign-code.js';
import type { Network } from '../browser/network/network.js';
import type { BrowserPool } from '../browser/pool.js';
import type { Tab } from '../browser/tab.js';
import type { Answer, Site } from '../model/site.js';
import { hideSecretsIn, urlName } from '../model/url-names.js';
import { PACKAGE_ROOT } from '../system/bundles.js';
import { digest, digestFile, digestFolder } from '../system/digests.js';
import { describeMachine, PLATFORM } from '../system/machine.js';
import type { Project } from '../targets/project.js';
import { identifyBrowser } from './browser-identity.js';
import { EntryStore } from './entry-store.js';
import { type LiveReply, liveCheck, watchLiveReplies } from './live-replies.js';

/** All that a page was sent. */
interface Inputs {
  answers: Answer[];
  live: LiveReply[];
  /** A digest of the recordings and mapped folders, where it asked another origin for anything. */
  outside?: string;
}

interface Entry<Value> {
  inputs: Inputs;
  foreignCode: string[];
  value: Value;
}

export interface Recalled<Value> {
  value: Value;
  isReused: boolean;
  /** Stores a new value, once it is known to be one that repeats. */
  keep(): Promise<void>;
  forget(): Promise<void>;
}

/** Does the work in a browser, and calls `watch` with each tab before its page loads. */
export type Work<Value> = (watch: (tab: Tab) => void) => Promise<Value>;

/** The variables that Chromium, its launch scripts and its drivers read. */
const BROWSER_VARIABLES = /^(LANG|LANGUAGE|LC_.*|CHROM(E|IUM)_.*|VK_.*|__EGL_.*|ANGLE_.*|FONTCONFIG_.*|LD_.*)$/;

async function digestBuild(): Promise<string> {
  const [bundles, program] = [join(PACKAGE_ROOT, 'dist', 'bundles'), join(PACKAGE_ROOT, 'dist/harness/cli/main.js')];
  return (await digestFolder(bundles)).digest + (await digestFile(program));
}

/** An entry that would show anything differently once its secrets are hidden is not stored. */
function holdsSecret({ inputs, foreignCode, value }: Entry<unknown>): boolean {
  const urls = [...inputs.answers.map(({ path }) => path), ...inputs.live.map(({ url }) => url), ...foreignCode];
  const texts = { urls, value };
  const hidden = structuredClone(texts);
  hideSecretsIn(hidden);
  return urls.some((url) => urlName(url) !== url) || !isDeepStrictEqual(hidden, structuredClone(texts));
}

/** Keeps what a browser found out about a site, under all that it depended on, and gives it back while that holds. */
export class Reuse {
  /** The browser's. It is known without starting one, where an earlier run has. */
  readonly version: Promise<string>;
  readonly #store = new EntryStore();
  readonly #startedAt = Date.now();
  /** What every entry of this run depends on. Undefined where that cannot be known. */
  readonly #conditions: Promise<string | undefined>;
  #outside: ReturnType<typeof digestFolder> | undefined;

  /** Without `reads`, everything is measured anew, and still stored. */
  constructor(
    private readonly project: Project,
    pool: BrowserPool,
    private readonly network: Network,
    private readonly reads: boolean,
  ) {
    const { version, identity } = identifyBrowser(pool, this.#store, { isStartDue: !reads });
    this.version = version;
    const variables = Object.entries(process.env).filter(([name]) => BROWSER_VARIABLES.test(name));
    const machine = [PLATFORM, describeMachine().cores, process.version, variables.sort()];
    const settings = [project.root, project.config.network, network.mode, pool.gpu, pool.flags];
    this.#conditions = identity
      .then(async (browser) => [browser, browser && (await digestBuild())] as const)
      .then(
        ([browser, build]) =>
          browser && network.mode !== 'record'
            ? digest(
                JSON.stringify([
                  browser.version,
                  browser.files.map((file) => file.digest),
                  browser.adapters,
                  build,
                  machine,
                  settings,
                ]),
              )
            : undefined,
        () => undefined,
      );
  }

  /**
   * What is stored for `site`. `question` is all that the value depends on besides what the site sends, as plain data.
   * A value is taken only if `suits` accepts it.
   */
  async find<Value>(
    site: Site,
    question: unknown,
    suits: (value: Value) => boolean = () => true,
  ): Promise<Recalled<Value> | undefined> {
    const isLiveTheSame = liveCheck(site);
    const holds = async ({ inputs, value }: Entry<Value>) =>
      suits(value) && (await this.#isLocalTheSame(inputs, site)) && isLiveTheSame(inputs.live);
    const key = this.reads ? await this.#keyOf(site, question) : undefined;
    const found = key && (await this.#store.find(key, holds));
    if (!found) return undefined;
    // What asks a site what it has served must find the same as after a load.
    for (const { path, destination } of found.inputs.answers) await site.answers?.answer(path, destination);
    for (const url of found.foreignCode) foreignCodeOf(site).add(url);
    return {
      value: found.value,
      isReused: true,
      keep: async () => {},
      forget: () => this.#store.remove(key, found.inputs),
    };
  }

  /** What `find` gives or, failing that, `work`. */
  async recall<Value>(
    site: Site,
    question: unknown,
    work: Work<Value>,
    suits?: (value: Value) => boolean,
  ): Promise<Recalled<Value>> {
    const found = await this.find(site, question, suits);
    if (found) return found;
    const { value, inputs } = await this.#watched(site, work);
    const entry = inputs && { inputs, foreignCode: [...foreignCodeOf(site)], value: structuredClone(value) };
    const change = async (isKept: boolean) => {
      const key = await this.#keyOf(site, question);
      if (!key || !entry) return;
      await (isKept && !holdsSecret(entry) ? this.#store.put(key, inputs, entry) : this.#store.remove(key, inputs));
    };
    return { value, isReused: false, keep: () => change(true), forget: () => change(false) };
  }

  close(): Promise<void> {
    return this.#store.close();
  }

  async #keyOf(site: Site, question: unknown): Promise<unknown[] | undefined> {
    const conditions = await this.#conditions;
    // The port of a server that framegate starts changes from run to run.
    const address = site.answers || site.server ? site.url.slice(new URL(site.url).origin.length) : site.url;
    // A login can change what a page does, and even its digest would let a reader of the cache test guesses.
    return conditions && !site.login ? [conditions, address, question] : undefined;
  }

  async #isLocalTheSame({ answers, outside }: Inputs, site: Site): Promise<boolean> {
    if (site.answers && !(await site.answers.wouldRepeat(answers))) return false;
    return outside === undefined || outside === (await this.#digestOutside()).digest;
  }

  /** There are no `inputs` if any of them could not be told, or changed meanwhile. */
  async #watched<Value>(site: Site, work: Work<Value>): Promise<{ value: Value; inputs?: Inputs }> {
    const tabs: { tab: Tab; replies: ReturnType<typeof watchLiveReplies> }[] = [];
    const value = await work((tab) => tabs.push({ tab, replies: watchLiveReplies(tab, site) }));
    const gather = async (): Promise<Inputs | undefined> => {
      const answers = site.answers ? await site.answers.list() : [];
      const replies = tabs.map((each) => each.replies());
      const outside = tabs.some(({ tab }) => tab.loads.hasLeftOrigin) ? await this.#digestOutside() : undefined;
      const isWhole = tabs.length > 0 && replies.every((each) => each !== undefined);
      const isSteady = (outside?.changedAt ?? 0) < this.#startedAt && this.network.recordings.guessed.size === 0;
      return answers && isWhole && isSteady ? { answers, live: replies.flat(), outside: outside?.digest } : undefined;
    };
    return { value, inputs: await gather().catch(() => undefined) };
  }

  #digestOutside(): ReturnType<typeof digestFolder> {
    const { root, config } = this.project;
    const folders = [join('baselines', 'network'), ...Object.values(config.network?.map ?? {})];
    this.#outside ??= Promise.all(folders.map((folder) => digestFolder(resolve(root, folder)))).then((all) => ({
      digest: digest(all.map((each) => each.digest).join()),
      changedAt: Math.max(...all.map(({ changedAt }) => changedAt)),
    }));
    return this.#outside;
  }
}
