import { fullBatch, maySend } from "../../model/batching.ts";
import { mayBeOneInputsFault } from "../../model/errors.ts";
import { maxVariableBytes } from "./check-operation.ts";

export interface Weight {
  /** Places taken in a list argument. */
  count: number;
  /** No less than its size in the message. */
  bytes: number;
}

/** Gives one result for each item, in order. `since` is when the oldest began to wait. */
export type SendBatch<Item, Result> = (items: Item[], since: number, key: string) => Promise<Result[]>;

interface Call<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Lane<Item, Result> {
  gathering: (Weight & { calls: Call<Item, Result>[]; since: number })[];
  inFlight: number;
  scheduled: boolean;
}

export function fitsOneMessage(batch: Weight, more: Weight): boolean {
  return (
    (batch.count === 0 || batch.count + more.count <= fullBatch) &&
    batch.bytes + more.bytes <= maxVariableBytes
  );
}

/** Merges concurrent calls that have the same key. There is no timer: a lone call leaves at once. */
export class Merger<Item extends Weight, Result> {
  readonly #send: SendBatch<Item, Result>;
  readonly #lanes = new Map<string, Lane<Item, Result>>();

  constructor(send: SendBatch<Item, Result>) {
    this.#send = send;
  }

  add(key: string, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      let lane = this.#lanes.get(key);
      if (!lane) {
        lane = { gathering: [], inFlight: 0, scheduled: false };
        this.#lanes.set(key, lane);
      }
      let batch = lane.gathering.at(-1);
      if (!batch || !fitsOneMessage(batch, item)) {
        batch = { calls: [], count: 0, bytes: 0, since: performance.now() };
        lane.gathering.push(batch);
      }
      batch.calls.push({ item, resolve, reject });
      batch.count += item.count;
      batch.bytes += item.bytes;
      this.#schedule(key, lane);
    });
  }

  #schedule(key: string, lane: Lane<Item, Result>): void {
    if (lane.scheduled) return;
    lane.scheduled = true;
    queueMicrotask(() => {
      lane.scheduled = false;
      for (let batch = lane.gathering[0]; batch; batch = lane.gathering[0]) {
        if (!maySend(lane.inFlight, lane.gathering.length > 1 || batch.count >= fullBatch)) break;
        const { calls, since } = batch;
        lane.gathering.shift();
        lane.inFlight++;
        void this.#deliver(key, calls, since).then(() => {
          lane.inFlight--;
          this.#schedule(key, lane);
        });
      }
      if (lane.inFlight === 0) this.#lanes.delete(key);
    });
  }

  async #deliver(key: string, calls: Call<Item, Result>[], since: number): Promise<void> {
    try {
      const results = await this.#send(
        calls.map((call) => call.item),
        since,
        key,
      );
      for (const [index, call] of calls.entries()) call.resolve(results[index] as Result);
    } catch (error) {
      if (calls.length === 1 || !mayBeOneInputsFault(error)) {
        for (const call of calls) call.reject(error);
        return;
      }
      // One half after the other keeps the insertion order.
      const middle = calls.length >> 1;
      await this.#deliver(key, calls.slice(0, middle), since);
      await this.#deliver(key, calls.slice(middle), since);
    }
  }
}
