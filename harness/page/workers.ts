// Commands travel on the worker's own port, behind the page's messages, so a reply proves that those were handled.
import type { RealmState } from '../model/protocol.js';
import { Child, type Command, sendTo } from './child.js';
import { after, patch } from './hooks/patch.js';
import { real } from './hooks/real.js';
import type { Realm } from './realm.js';
import { dispatchAgain } from './settling/ordered-delivery.js';
import { PATIENCE_MS } from './settling/pending-work.js';

const TAG = '__framegate';
type Request = { id: number; command: Command; args: unknown[] };
type Answer = { id: number; result: unknown } | { closed: RealmState[] };

/** A worker may be blocked until the page answers, or an action may await its reply with no frame to settle it. */
const LONG_HOLD_MS = 3000;
const MOST_LONG_HOLDS = 2;
const terminated = new WeakSet<Worker>();

const postToWorker = globalThis.Worker?.prototype.postMessage as (this: Worker, message: unknown) => void;
const postToParent = globalThis.postMessage.bind(globalThis) as (message: unknown) => void;

/** The harness's listener is the first, so the page never sees the harness's messages. */
function onHarnessMessage<Body>(target: EventTarget, listener: (body: Body) => void): void {
  const intercept = (event: Event) => {
    const body = (event as MessageEvent).data?.[TAG];
    if (body === undefined) return;
    event.stopImmediatePropagation();
    listener(body);
  };
  target.addEventListener('message', intercept, { capture: true });
}

/**
 * Keeps a worker's messages until all workers have settled, so that the page hears from them in a fixed order and not
 * from the quickest first. Returns how to release them.
 */
function holdMessages(worker: Worker, realm: Realm): () => void {
  const held: Event[] = [];
  let timer = 0;
  let holdsLeft = realm.isCounting ? MOST_LONG_HOLDS : 0;
  const release = () => {
    real.clearTimeout(timer);
    for (const event of held.splice(0))
      realm.delivery.expect()(() => terminated.has(worker) || dispatchAgain(worker, event));
  };
  const giveWay = () => {
    holdsLeft--;
    release();
  };
  const hold = (event: Event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    if (held.push(event) > 1) return;
    if (holdsLeft > 0) timer = real.setTimeout(giveWay, LONG_HOLD_MS);
    else release();
  };
  worker.addEventListener('message', hold, { capture: true });
  return release;
}

function adopt(worker: Worker, realm: Realm): Child {
  const replies = new Map<number, (result: unknown) => void>();
  let lastId = 0;
  let patience = 0;
  const child = new Child(
    (command, args) =>
      new Promise((resolve) => {
        replies.set(++lastId, resolve);
        real.clearTimeout(patience);
        // Twice as long as the worker itself waits, so that it can report what it gave up on.
        patience = real.setTimeout(giveUp, 2 * PATIENCE_MS);
        postToWorker.call(worker, { [TAG]: { id: lastId, command, args } satisfies Request });
      }),
  );
  const leave = () => {
    replies.clear();
    child.leave();
  };
  const giveUp = () => {
    if (replies.size === 0) return;
    realm.pending.giveUp('A worker that never yields');
    leave();
  };
  onHarnessMessage<Answer>(worker, (answer) => {
    if ('closed' in answer) {
      child.states = answer.closed;
      return leave();
    }
    replies.get(answer.id)?.(answer.result);
    replies.delete(answer.id);
  });
  child.release = holdMessages(worker, realm);
  // A plain event, unlike an ErrorEvent, means that the script did not load.
  worker.addEventListener('error', (event) => event instanceof ErrorEvent || leave());
  realm.children.push(child);
  realm.pending.version++;
  return child;
}

/** Makes each new worker a child of the realm. Node puts the probe in it before its script runs. */
export function watchWorkers(realm: Realm): void {
  if (!postToWorker) return;
  const children = new WeakMap<Worker, Child>();
  globalThis.Worker = new Proxy(Worker, {
    construct(target, args, newTarget) {
      const worker = Reflect.construct(target, args, newTarget);
      children.set(worker, adopt(worker, realm));
      return worker;
    },
  });
  after('Worker.prototype', 'terminate', (worker: Worker) => {
    terminated.add(worker);
    children.get(worker)?.leave();
  });
}

/** In a worker: answers the parent's commands. */
export function serveParent(realm: Realm): void {
  const send = sendTo(realm);
  const answer = (body: Answer) => postToParent({ [TAG]: body });
  onHarnessMessage<Request>(globalThis, async ({ id, command, args }) =>
    answer({ id, result: await send(command, args) }),
  );
  patch<unknown, [], void>('globalThis', 'close', (close) => () => {
    answer({ closed: realm.states() });
    close.call(globalThis);
  });
}
