import type { Paint, ProbeSettings, Status, StepOptions } from '../model/protocol.js';
import type { Params } from '../model/result.js';
import { addChild, Child, sendTo } from './child.js';
import { real } from './hooks/real.js';
import { openMailbox } from './mailbox.js';
import type { Realm } from './realm.js';
import { ScenarioHost } from './scenario-host.js';
import { timeFrame } from './stopwatch.js';

/** What Node calls in the top window. Node decides when the clock steps, since only it sees all of the network. */
export class Driver {
  readonly scenario = new ScenarioHost();
  readonly realm: Realm;
  readonly now = real.now;
  /** Of a lent page. */
  readonly mailbox: Element | undefined;
  readonly #settings: ProbeSettings;
  /** A page's set-up starts with its navigation. */
  #setupStart = 0;
  #firstFrame: number | undefined;
  /** What has been drawn in 2D may turn out to be a loading screen. */
  #wasFirst2d = false;

  constructor(realm: Realm, settings: ProbeSettings) {
    this.realm = realm;
    this.#settings = settings;
    this.mailbox = settings.isLent && globalThis.top === globalThis.self ? openMailbox(this) : undefined;
  }

  /** The child is made by this window's code, since the promises of a frame that has navigated never settle. */
  addFrame(realm: Realm): Child {
    const child = new Child(sendTo(realm));
    addChild(this.realm, child);
    return child;
  }

  setup(params: Params): Promise<Status> {
    if (this.#setupStart > 0) this.realm.lookAway();
    this.#setupStart = real.now();
    this.scenario.setup(params);
    return this.settle('never');
  }

  async step({ scene, paint, timed, ...position }: StepOptions): Promise<Status> {
    const frame = async () => {
      const scriptMs = await this.realm.tick(position, scene ? this.scenario.frame : undefined);
      // A scenario's frame goes on in an async `frame` or a worker. A page's handlers are timed apart, without its waits.
      if (scene && (this.scenario.waiting || this.realm.children.length > 0)) await this.realm.settle('never');
      return scriptMs;
    };
    const times = timed ? await timeFrame(this.realm, frame) : void (await frame());
    if (scene) await this.#markFirstFrame();
    return { ...(await this.settle(paint)), times };
  }

  async settle(paint: Paint): Promise<Status> {
    const { states } = await this.realm.settle(paint);
    const isPage = this.#settings.kind === 'page';
    const drawn = isPage ? states.flatMap(({ surfaces }) => surfaces.filter((each) => each.drawn)) : [];
    if (drawn.length > 0) await this.#markFirstFrame(drawn.every(({ api }) => api === '2d'));
    return { realms: states, waiting: !isPage && this.scenario.waiting, firstFrame: this.#firstFrame };
  }

  async #markFirstFrame(is2d = false): Promise<void> {
    if ((this.#firstFrame !== undefined && is2d === this.#wasFirst2d) || this.#settings.counting) return;
    this.#wasFirst2d = is2d;
    await this.realm.finish();
    this.#firstFrame = real.now() - this.#setupStart;
  }
}
