import { fullBatch } from "../../model/batcher.ts";
import type { Cancellation } from "../../model/caller.ts";
import type { Notifier } from "./notifier.ts";
import { SharedWatchers } from "./shared-watchers.ts";

/** A call that waits for its queue to change: a claim or a drain for tickets, or a create for room. */
export interface Wait<Result> {
  /** Gives undefined if the call has to wait. It may ask to be tried again after a time. */
  attempt(tryAgainIn: (ms: number) => void): Promise<Result | undefined>;
  /** Waiting calls are tried together until their weights add up to a full batch. */
  weight: number;
  /**
   * For a create, the priorities that it needs room for, least urgent first. If one call has to wait, so has any that
   * needs at least as much. That is every other call, among those that give none.
   */
  priorities?: number[];
  /** For a create, its groups. If one of those was full, its refusal says nothing of calls for other groups. */
  scope?: string;
  wasRefusedForScope?(): boolean;
  waitMs: number;
  cancellation: Cancellation;
}

interface Waiter {
  call: Wait<unknown>;
  trying: boolean;
  outOfTime: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

function needsAsMuch(
  { priorities: own = [] }: Wait<unknown>,
  { priorities: other = [] }: Wait<unknown>,
): boolean {
  return other.every((priority, index) => priority <= (own[index] ?? Number.NEGATIVE_INFINITY));
}

/** Calls that wait for the same thing, in order of arrival. They hold no connection, and thousands cost what one does. */
class WaitList {
  readonly #notifier: Notifier;
  readonly #waiters = new Set<Waiter>();
  /** The calls that have been refused since the last wake-up. Each wake-up starts a new array. */
  #refused: Wait<unknown>[] = [];
  #roundInProgress = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(notifier: Notifier) {
    this.#notifier = notifier;
  }

  wake(): void {
    this.#refused = [];
    this.#startRound();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** A new call is tried at once, but behind those that already wait. It is tried once more when its time is up. */
  async wait(call: Wait<unknown>): Promise<unknown> {
    this.wake();
    const waiter: Waiter = { call, trying: false, outOfTime: false, resolve() {}, reject() {} };
    const answer = new Promise((resolve, reject) => Object.assign(waiter, { resolve, reject }));
    const lastTry = (): void => {
      waiter.outOfTime = true;
      if (!waiter.trying) void this.#try(waiter);
    };
    const timer = setTimeout(lastTry, call.waitMs);
    // A call that is being tried must hear its result first, since it may have taken tickets.
    const stopListening = call.cancellation.onAbort((reason) => waiter.trying || waiter.reject(reason));
    this.#waiters.add(waiter);
    void this.#try(waiter);
    try {
      return await answer;
    } finally {
      clearTimeout(timer);
      stopListening();
      this.#waiters.delete(waiter);
    }
  }

  /** Tries the first calls that stand a chance. When the replica is stopping, it tries them all. */
  #startRound(): void {
    if (this.#roundInProgress) return;
    const tries: Promise<void>[] = [];
    let weight = 0;
    for (const waiter of this.#waiters) {
      if (waiter.trying || (this.#isHopeless(waiter.call) && !this.#notifier.closing)) continue;
      weight += waiter.call.weight;
      if (tries.length > 0 && weight > fullBatch) break;
      tries.push(this.#try(waiter));
    }
    if (tries.length === 0) return;
    this.#roundInProgress = true;
    void Promise.all(tries).then(() => {
      this.#roundInProgress = false;
      this.#startRound();
    });
  }

  #isHopeless(call: Wait<unknown>): boolean {
    return this.#refused.some(
      (refused) =>
        (call.scope === refused.scope || !refused.wasRefusedForScope?.()) && needsAsMuch(call, refused),
    );
  }

  async #try(waiter: Waiter): Promise<void> {
    const { call } = waiter;
    const refusedAtStart = this.#refused;
    waiter.trying = true;
    try {
      const result = await call.attempt(this.#wakeIn);
      if (result !== undefined) return waiter.resolve(result);
      call.cancellation.throwIfAborted();
      if (waiter.outOfTime || this.#notifier.closing) return waiter.resolve(undefined);
    } catch (error) {
      return waiter.reject(error);
    }
    waiter.trying = false;
    // If the queue has changed since this try began, its refusal says nothing of how things are now.
    if (this.#refused !== refusedAtStart) this.#startRound();
    else if (!this.#isHopeless(call)) this.#refused.push(call);
  }

  readonly #wakeIn = (ms: number): void => {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.wake(), ms);
  };
}

/** The wait lists of all queues. A queue has one for each thing that calls wait for, told apart by name. */
export class WaitLists {
  readonly #lists: SharedWatchers<WaitList>;

  constructor(notifier: Notifier) {
    this.#lists = new SharedWatchers(notifier, () => new WaitList(notifier));
  }

  /** Tries a call until it succeeds, and gives undefined if its time runs out first. */
  async wait<Result>(queue: string, name: string, call: Wait<Result>): Promise<Result | undefined> {
    if (call.waitMs === 0) {
      this.wake(queue, name);
      return call.attempt(() => {});
    }
    const { watcher, leave } = this.#lists.join(queue, name);
    try {
      return (await watcher.wait(call)) as Result | undefined;
    } finally {
      leave();
    }
  }

  /** Tries a list's calls now, so that they join the next round trip. */
  wake(queue: string, name: string): void {
    this.#lists.find(queue, name)?.wake();
  }
}
