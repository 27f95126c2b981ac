import { type RetryPolicy, retry } from "./retry.ts";

/** Calls merge until a batch has this many tickets. Beyond that, sending batches side by side gains more. */
export const fullBatch = 500;

/** The weight of a call that carries this many tickets and bytes, if a batch may hold `maxBytes`. */
export function weightOf(tickets: number, bytes: number, maxBytes: number): number {
  return Math.max(tickets, (fullBatch * bytes) / maxBytes);
}

export interface Batch<Call> {
  readonly calls: readonly Call[];
  readonly weight: number;
}

export interface BatcherOptions<Call, Answer> {
  /** Sends calls together, and answers each in order. An Error among the answers fails that call alone. */
  send(calls: Call[]): Promise<(Answer | Error)[]>;
  /** Runs `flush` soon. Calls that are added before then go together. */
  defer(flush: () => void): void;
  /** Whether a send that failed changed nothing, and might succeed without one of its calls. */
  mayBeOneCallsFault(error: unknown): boolean;
  /** Failures after which one lane's batch is sent again as it is. */
  retry?: RetryPolicy;
  /** Whether a batch may be sent along with those of other lanes. By default, none may. */
  mayJoin?(batch: Batch<Call>, others: Batch<Call>[]): boolean;
  /** The most sends in progress, over all lanes. */
  maxSends?: number;
}

interface Caller<Answer> {
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

interface OpenBatch<Call, Answer> {
  lane: Lane<Call, Answer>;
  calls: Call[];
  callers: Caller<Answer>[];
  weight: number;
}

interface Lane<Call, Answer> {
  name: string;
  unsent: OpenBatch<Call, Answer>[];
  inFlight: number;
}

/**
 * Merges concurrent calls into batches, for the client's messages and the server's round trips alike. Calls can
 * merge if they name the same lane. There is no timer: a lone call leaves at once, and others gather meanwhile.
 */
export class Batcher<Call, Answer> {
  readonly #options: BatcherOptions<Call, Answer>;
  readonly #lanes = new Map<string, Lane<Call, Answer>>();
  #sends = 0;
  #deferred = false;

  constructor(options: BatcherOptions<Call, Answer>) {
    this.#options = options;
  }

  /** A call's weight is its share of `fullBatch`. */
  add(name: string, call: Call, weight: number): Promise<Answer> {
    const lane = this.#lanes.get(name) ?? { name, unsent: [], inFlight: 0 };
    this.#lanes.set(name, lane);
    let batch = lane.unsent.at(-1);
    if (!batch || batch.weight + weight > fullBatch) {
      batch = { lane, calls: [], callers: [], weight: 0 };
      lane.unsent.push(batch);
    }
    batch.calls.push(call);
    batch.weight += weight;
    this.#deferFlush();
    const { callers } = batch;
    return new Promise((resolve, reject) => callers.push({ resolve, reject }));
  }

  /** Sends every batch that may leave now. */
  flush(): void {
    const { mayJoin, maxSends = Number.POSITIVE_INFINITY } = this.#options;
    let together: OpenBatch<Call, Answer>[] = [];
    for (const lane of this.#lanes.values()) {
      for (let [batch] = lane.unsent; batch && mayLeave(batch); [batch] = lane.unsent) {
        if (together.length > 0 && !mayJoin?.(batch, together)) {
          void this.#deliver(together);
          together = [];
        }
        if (this.#sends >= maxSends) return;
        lane.unsent.shift();
        lane.inFlight++;
        together.push(batch);
      }
    }
    if (together.length > 0) void this.#deliver(together);
  }

  #deferFlush(): void {
    if (this.#deferred) return;
    this.#deferred = true;
    this.#options.defer(() => {
      this.#deferred = false;
      this.flush();
    });
  }

  /** If batches that went together are refused, each is tried again by itself, so that no lane waits for another. */
  async #deliver(batches: OpenBatch<Call, Answer>[]): Promise<void> {
    const calls = batches.flatMap((batch) => batch.calls);
    const callers = batches.flatMap((batch) => batch.callers);
    if (batches.length === 1) await this.#isolate(calls, callers);
    else {
      try {
        await this.#send(calls, callers);
      } catch (error) {
        if (this.#options.mayBeOneCallsFault(error)) {
          for (const batch of batches) void this.#deliver([batch]);
          return;
        }
        for (const caller of callers) caller.reject(error);
      }
    }
    for (const { lane } of batches) {
      // A lane with more to send goes to the back, so that lanes take turns when sends are scarce.
      this.#lanes.delete(lane.name);
      if (--lane.inFlight > 0 || lane.unsent.length > 0) this.#lanes.set(lane.name, lane);
    }
    this.#deferFlush();
  }

  /** Halves a refused batch until the call at fault is alone. One half goes after the other, which keeps their order. */
  async #isolate(calls: Call[], callers: Caller<Answer>[]): Promise<void> {
    const { retry: policy, mayBeOneCallsFault } = this.#options;
    try {
      await (policy ? retry(() => this.#send(calls, callers), policy) : this.#send(calls, callers));
    } catch (error) {
      if (calls.length > 1 && mayBeOneCallsFault(error)) {
        const middle = calls.length >> 1;
        await this.#isolate(calls.slice(0, middle), callers.slice(0, middle));
        await this.#isolate(calls.slice(middle), callers.slice(middle));
      } else for (const caller of callers) caller.reject(error);
    }
  }

  async #send(calls: Call[], callers: Caller<Answer>[]): Promise<void> {
    this.#sends++;
    try {
      for (const [index, answer] of (await this.#options.send(calls)).entries()) {
        if (answer instanceof Error) callers[index]?.reject(answer);
        else callers[index]?.resolve(answer);
      }
    } finally {
      // This send may be followed by a long pause before its retry, and other lanes can have its place meanwhile.
      if (this.#sends-- >= (this.#options.maxSends ?? Number.POSITIVE_INFINITY)) this.#deferFlush();
    }
  }
}

/**
 * A batch that is not full waits for the one in flight and grows meanwhile, since a round trip costs as much as thirty
 * tickets. Up to three full ones overlap, so that the client, the server and Postgres can all work at once.
 */
function mayLeave<Call, Answer>({ lane, weight }: OpenBatch<Call, Answer>): boolean {
  return lane.inFlight < (weight >= fullBatch || lane.unsent.length > 1 ? 3 : 1);
}

/** Cuts the answers to a batch into those of its calls, which asked for these numbers of them. */
export function splitAnswers<Answer>(answers: Answer[], counts: number[]): Answer[][] {
  let end = 0;
  return counts.map((count) => {
    end += count;
    return answers.slice(end - count, end);
  });
}
