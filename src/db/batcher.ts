import { maySend } from "../model/batching.ts";
import { isRolledBack, retryOnLockConflict } from "./errors.ts";

export interface BatcherOptions<Call, Answer> {
  /** Runs calls in one statement, and answers each in order. An Error fails that call alone. */
  send(lane: string, calls: Call[]): Promise<(Answer | Error)[]>;
  /** The share of one statement that a call fills, from 0 to 1. */
  weigh(call: Call): number;
  /** Why a call need no longer be sent. */
  abandoned?(call: Call): Error | undefined;
}

interface Pending<Call, Answer> {
  call: Call;
  weight: number;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

interface Lane<Call, Answer> {
  pending: Pending<Call, Answer>[];
  /** Of the pending calls together. */
  weight: number;
  inFlight: number;
  starting: boolean;
}

/** Runs work, and after a rollback runs each half again until the call at fault stands alone. */
export async function isolating<Call>(
  calls: Call[],
  work: (calls: Call[]) => Promise<void>,
  fail: (call: Call, error: unknown) => void,
): Promise<void> {
  try {
    await retryOnLockConflict(() => work(calls));
  } catch (error) {
    if (calls.length > 1 && isRolledBack(error)) {
      await isolating(calls.slice(0, calls.length >> 1), work, fail);
      await isolating(calls.slice(calls.length >> 1), work, fail);
    } else {
      for (const call of calls) fail(call, error);
    }
  }
}

/** Group commit: calls that arrive together on one lane share a statement. There is no timer. */
export class Batcher<Call, Answer> {
  readonly #lanes = new Map<string, Lane<Call, Answer>>();
  readonly #options: BatcherOptions<Call, Answer>;

  constructor(options: BatcherOptions<Call, Answer>) {
    this.#options = options;
  }

  add(name: string, call: Call): Promise<Answer> {
    const lane = this.#lanes.get(name) ?? { pending: [], weight: 0, inFlight: 0, starting: false };
    this.#lanes.set(name, lane);
    const weight = Math.min(1, this.#options.weigh(call));
    return new Promise((resolve, reject) => {
      lane.weight += weight;
      lane.pending.push({ call, weight, resolve, reject });
      this.#schedule(name, lane);
    });
  }

  /** Starts after this turn of the event loop, so that calls read from the sockets together go together. */
  #schedule(name: string, lane: Lane<Call, Answer>): void {
    if (lane.starting || !maySend(lane.inFlight, lane.weight >= 1)) return;
    lane.starting = true;
    setImmediate(() => {
      lane.starting = false;
      while (lane.pending.length > 0 && maySend(lane.inFlight, lane.weight >= 1)) void this.#send(name, lane);
      if (lane.inFlight === 0) this.#lanes.delete(name);
    });
  }

  async #send(name: string, lane: Lane<Call, Answer>): Promise<void> {
    let weight = 0;
    const overflow = lane.pending.findIndex((pending) => {
      weight += pending.weight;
      return weight > 1;
    });
    const batch = lane.pending.splice(0, overflow === -1 ? lane.pending.length : overflow);

    lane.weight = lane.pending.reduce((sum, pending) => sum + pending.weight, 0);
    lane.inFlight++;
    await isolating(
      batch,
      (part) => this.#answer(name, part),
      (pending, error) => pending.reject(error),
    );
    lane.inFlight--;
    this.#schedule(name, lane);
  }

  async #answer(name: string, batch: Pending<Call, Answer>[]): Promise<void> {
    const live = batch.filter((pending) => {
      const reason = this.#options.abandoned?.(pending.call);
      if (reason) pending.reject(reason);
      return !reason;
    });
    if (live.length === 0) return;
    const answers = await this.#options.send(
      name,
      live.map((pending) => pending.call),
    );
    answers.forEach((answer, index) => {
      if (answer instanceof Error) live[index]?.reject(answer);
      else live[index]?.resolve(answer);
    });
  }
}
