import type { Paint, RealmState } from '../model/protocol.js';
import type { Realm } from './realm.js';

export type Command =
  | 'tick'
  | 'settle'
  | 'tellObservers'
  | 'finish'
  | 'gpuTimes'
  | 'ask'
  | 'glErrors'
  | 'expectPauses'
  | 'runClock'
  | 'dropEnded'
  | 'tickFreely'
  | 'restart';
export type Send = (command: Command, args: unknown[]) => Promise<unknown>;
type Reply<Name extends Command> = Awaited<ReturnType<Realm[Name]>>;

const STOPPED = { scheduled: false, nextTimer: undefined, lastTimeout: undefined, timers: { slow: [], periodic: [] } };

/** Sends commands to a realm on this thread. */
export function sendTo(realm: Realm): Send {
  return (command, args) => Reflect.apply(realm[command], realm, args);
}

export function addChild({ children, pending, isCounting, keepsEnded }: Realm, child: Child): void {
  // Once the instruments have collected, what is kept of those that have gone would be weighed as a leak.
  for (const spent of isCounting && !keepsEnded ? children.filter(({ isSpent }) => isSpent) : []) {
    children.splice(children.indexOf(spent), 1);
    spent.release?.();
    pending.version += spent.version;
  }
  children.push(child);
  pending.version++;
}

/** A frame or worker as its parent sees it. It may go at any moment; what it had counted stays. */
export class Child {
  states: RealmState[] = [];
  version = 0;
  /** Passes on what the child has posted to the page since the last time. */
  release: (() => void) | undefined;
  /** Really ends a worker that has been kept since it ended. */
  drop: (() => void) | undefined;
  #send: Send | undefined;
  #hasEnded = false;
  readonly #unanswered = new Set<(reply: undefined) => void>();

  constructor(send: Send) {
    this.#send = send;
  }

  /** Whether it has gone without touching the GPU, so that no total falls when it is forgotten. */
  get isSpent(): boolean {
    return !this.#send && this.states.every(({ activity }) => Object.values(activity).every((total) => total === 0));
  }

  /** Resolves to undefined once the child has gone. One that has only ended still answers `ask`. */
  call<Name extends Command>(command: Name, ...args: Parameters<Realm[Name]>): Promise<Reply<Name> | undefined> {
    const send = this.#send;
    if (!send || (this.#hasEnded && command !== 'ask')) return Promise.resolve(undefined);
    return new Promise<Reply<Name> | undefined>((resolve, reject) => {
      this.#unanswered.add(resolve);
      (send(command, args) as Promise<Reply<Name>>)
        .then(resolve, reject)
        .finally(() => this.#unanswered.delete(resolve));
    });
  }

  async settle(paint: Paint): Promise<void> {
    Object.assign(this, await this.call('settle', paint));
  }

  leave(): void {
    this.#send = undefined;
    this.end();
  }

  /** It runs no more of the page's code, but its instruments can still be asked what they saw. */
  end(states = this.states): void {
    this.#hasEnded = true;
    this.states = states.map((state) => ({ ...state, ...STOPPED }));
    for (const resolve of this.#unanswered) resolve(undefined);
  }
}
