import { isolating } from "../../db/batcher.ts";
import { fullBatch, maySend } from "../../model/batching.ts";
import type { Cancellation } from "../../model/caller.ts";
import { InFlightMap } from "../../model/in-flight-map.ts";
import type { Notifier } from "../waiting/notifier.ts";
import type { Take, TakeOptions } from "./take.ts";

interface Taker<Call, Item> {
  call: Call;
  cancellation: Cancellation;
  /** Its place among the line's wake-ups and arrivals. */
  arrivedAt: number;
  /** Whether the line has been seen empty since it arrived. Only then may it leave with nothing. */
  sawEmpty: boolean;
  outOfTime: boolean;
  inFlight: boolean;
  resolve(items: Item[]): void;
  reject(error: unknown): void;
}

/** The calls that want tickets from one queue and band on this replica, first come first served. */
export class Line<Call extends TakeOptions, Item> {
  readonly #takers = new InFlightMap<number, Taker<Call, Item>>();
  readonly #queue: string;
  readonly #band: string | null;
  readonly #take: Take<Call, Item>;
  readonly #notifier: Notifier;
  #unwatch: (() => void) | undefined;
  #credits: number[] | null | undefined;
  #retry: NodeJS.Timeout | undefined;
  #inFlight = 0;
  #starting = false;
  /** Counts wake-ups and arrivals. While it is ahead of `#lookedAt`, another look is owed. */
  #clock = 0;
  #lookedAt = 0;

  constructor(queue: string, band: string | null, take: Take<Call, Item>, notifier: Notifier) {
    this.#queue = queue;
    this.#band = band;
    this.#take = take;
    this.#notifier = notifier;
  }

  join(call: Call, cancellation: Cancellation): Promise<Item[]> {
    cancellation.throwIfAborted();
    this.#unwatch ??= this.#notifier.watch(this.#queue, (origin) => origin !== this && this.#wake());
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        clearTimeout(timer);
        stopListening();
        this.#takers.delete(taker.arrivedAt);
        if (this.#takers.size > 0) return;
        this.#unwatch?.();
        this.#unwatch = undefined;
        clearTimeout(this.#retry);
      };
      const taker: Taker<Call, Item> = {
        call,
        cancellation,
        arrivedAt: this.#wake(),
        sawEmpty: false,
        outOfTime: call.waitMs === 0,
        inFlight: false,
        resolve(items) {
          leave();
          resolve(items);
        },
        reject(error) {
          leave();
          reject(error);
        },
      };
      const giveUp = (): void => {
        taker.outOfTime = true;
        this.#dismiss(taker);
      };
      const timer = call.waitMs > 0 ? setTimeout(giveUp, call.waitMs) : undefined;
      const stopListening = cancellation.onAbort(() => this.#dismiss(taker));
      this.#takers.set(taker.arrivedAt, taker);
    });
  }

  /** If takers are only waiting, serves them now with a take that its caller runs. */
  lookWith(take: Take<Call, Item>): void {
    if (this.#inFlight > 0 || this.#takers.size === 0) return;
    let first = true;
    void this.#look((request) => {
      const chosen = first ? take : this.#take;
      first = false;
      return chosen(request);
    });
  }

  /** Answers a taker that has nothing left to wait for. One in a statement hears its result first. */
  #dismiss(taker: Taker<Call, Item>): void {
    if (taker.inFlight) return;
    if (taker.cancellation.reason) taker.reject(taker.cancellation.reason);
    else if (taker.sawEmpty && (taker.outOfTime || this.#notifier.closing)) taker.resolve([]);
  }

  #wake(): number {
    this.#schedule();
    return ++this.#clock;
  }

  #schedule(): void {
    if (this.#starting) return;
    this.#starting = true;
    setImmediate(() => {
      this.#starting = false;
      // Each statement of a banded queue needs the credits that the one before it left.
      const full = this.#credits === null && this.#inFlight > 0 && this.#nextBatch().full;
      if (this.#lookedAt < this.#clock && maySend(this.#inFlight, full)) void this.#look(this.#take);
    });
  }

  #nextBatch(): { batch: Taker<Call, Item>[]; full: boolean } {
    const batch: Taker<Call, Item>[] = [];
    let wanted = 0;
    for (const taker of this.#takers.values()) {
      if (taker.inFlight) continue;
      if (batch.length > 0 && wanted + taker.call.limit > fullBatch) break;
      wanted += taker.call.limit;
      batch.push(taker);
    }
    // Takers who have already seen the line empty are in no hurry for a second statement.
    return { batch, full: wanted >= fullBatch && batch[0]?.sawEmpty === false };
  }

  /** One statement serves the front of the line, so five thousand idle takers cost what one does. */
  async #look(take: Take<Call, Item>): Promise<void> {
    const { batch } = this.#nextBatch();
    for (const taker of batch) taker.inFlight = true;
    this.#lookedAt = this.#clock;
    if (batch.length === 0) return;

    this.#inFlight++;
    await isolating(
      batch,
      (part) => this.#serve(part, take),
      (taker, error) => {
        taker.reject(error);
        this.#clock++;
      },
    );
    this.#inFlight--;
    this.#schedule();
  }

  async #serve(takers: Taker<Call, Item>[], take: Take<Call, Item>): Promise<void> {
    // A batch is sent again after a rollback, and must not drain for those who have left since.
    const batch = takers.filter((taker) => {
      if (taker.cancellation.reason) taker.reject(taker.cancellation.reason);
      return !taker.cancellation.reason;
    });
    if (batch.length === 0) {
      this.#clock++;
      return;
    }

    const startedAt = this.#clock;
    const calls = batch.map((taker) => taker.call);
    const taken = await take({
      queue: this.#queue,
      band: this.#band,
      calls,
      credits: this.#credits ?? null,
    });
    this.#credits = taken.credits;
    if (taken.items.length > 0) this.#notifier.changed(this.#queue, this);

    let next = 0;
    for (const taker of batch) {
      taker.inFlight = false;
      if (next < taken.items.length) taker.resolve(taken.items.slice(next, next + taker.call.limit));
      else if (taker.cancellation.reason) this.#dismiss(taker);
      next += taker.call.limit;
    }
    if (taken.cutShort || taken.items.length === next) {
      this.#clock++;
      return;
    }

    for (const taker of this.#takers.values()) {
      // A taker in another statement gets that statement's verdict.
      if (taker.arrivedAt > startedAt || taker.inFlight) continue;
      taker.sawEmpty = true;
      this.#dismiss(taker);
    }
    // What woke the line since this statement began may have found these takers busy.
    if (this.#takers.size > 0) this.#lookedAt = Math.min(this.#lookedAt, startedAt);
    clearTimeout(this.#retry);
    if (taken.retryInMs !== null && this.#takers.size > 0)
      this.#retry = setTimeout(() => this.#wake(), taken.retryInMs);
  }
}
