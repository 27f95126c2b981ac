import type { ClaimedTicket } from "../types.ts";
import type { Waits } from "../workflows/types.ts";
import type { HeldJob, Job } from "./job.ts";

export interface Batch {
  /** The job of each ticket, in the same order. */
  readonly jobs: readonly Omit<Job, keyof Waits>[];
  /** Aborts once the signals of all the jobs have. */
  readonly signal: AbortSignal;
}

/** A result completes its ticket, and an error is taken as if a handler had thrown it. A promise gives either. */
export type Outcome<Result> = Result | Error | Promise<Result | Error> | PromiseSettledResult<Result>;

/** It gives an outcome for each ticket, in order, or nothing to complete them all. What it throws applies to them all. */
export type BatchHandler<Payload, Result> = (
  tickets: ClaimedTicket<Payload>[],
  batch: Batch,
  // biome-ignore lint/suspicious/noConfusingVoidType: a handler need not return anything
) => Outcome<Result>[] | void | Promise<Outcome<Result>[] | void>;

/** Calls a handler once, and gives a promise for each job that resolves to its result or rejects with its error. */
export function handleBatch(handler: BatchHandler<unknown, unknown>, jobs: HeldJob[]): Promise<unknown>[] {
  const outcomes = (async () => {
    const returned = await handler(
      jobs.map((job) => job.ticket),
      batchOf(jobs),
    );
    if (!Array.isArray(returned)) return [];
    if (returned.length === jobs.length) return returned;
    for (const outcome of returned) Promise.resolve(outcome).catch(() => {});
    throw new Error(`The handler gave ${returned.length} outcomes for ${jobs.length} tickets.`);
  })();
  return jobs.map(async (_, index) => resultOf(await (await outcomes)[index]));
}

function batchOf(jobs: HeldJob[]): Batch {
  let signal: AbortSignal | undefined;
  return {
    jobs: [...jobs],
    get signal() {
      signal ??= afterAll(jobs.map((job) => job.signal));
      return signal;
    },
  };
}

function afterAll(signals: AbortSignal[]): AbortSignal {
  const controller = new AbortController();
  let left = signals.length;
  for (const signal of signals) {
    const count = (): void => {
      if (--left === 0) controller.abort(signal.reason);
    };
    if (signal.aborted) count();
    else signal.addEventListener("abort", count);
  }
  return controller.signal;
}

/** The second test finds an error from another realm, such as Jest's. */
const isError = (value: unknown): boolean =>
  value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";

function resultOf(outcome: unknown): unknown {
  if (isError(outcome)) throw outcome;
  if (typeof outcome !== "object" || outcome === null || !("status" in outcome)) return outcome;
  // An item of Promise.allSettled must not be stored as a result, or a failure would complete its ticket.
  if (Object.keys(outcome).length !== 2) return outcome;
  if (outcome.status === "rejected" && "reason" in outcome) throw outcome.reason;
  return outcome.status === "fulfilled" && "value" in outcome ? resultOf(outcome.value) : outcome;
}
