import { Batcher } from "../../model/batcher.ts";
import { errorFor } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { pause, retry } from "../../model/retry.ts";
import { TimeSlices } from "../../model/time-slices.ts";
import type { LeaseCalls } from "../calls/leases.ts";
import { checkOptions } from "../check-options.ts";
import {
  AwaitClaimsDocument,
  type AwaitClaimsVariables,
  type CompleteInput,
  type ExchangeClaimsData,
  ExchangeClaimsDocument,
  type WorkClaim,
} from "../generated.ts";
import { isTransient, present } from "../transport/errors.ts";
import { weightInMessage } from "../transport/merger.ts";
import type { Policy, Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import { take } from "../transport/take.ts";
import { RetryLater } from "./handler-errors.ts";
import type { Handler, HeldJob } from "./job.ts";
import { LeaseKeeper } from "./lease-keeper.ts";
import type { PoolSettings } from "./options.ts";
import type { StallGuard } from "./stall-guard.ts";

export interface WorkerPool {
  /** Claims no more and lets handlers finish. After `graceMs` (30,000) it aborts them and releases their tickets, which may take five seconds more. */
  stop(options?: { graceMs?: number }): Promise<void>;
}

interface Completion {
  job: HeldJob;
  input: CompleteInput;
}

const claimWaitMs = 30_000;
const pauseAfterErrorMs = 1000;
/** How long a stop waits for answers once its grace is over. */
const lastAnswersMs = 5000;

/**
 * Runs up to `concurrency` handlers. Each of those places is free, or holds a job, or is reserved for a claim in
 * flight.
 */
export class Pool implements WorkerPool {
  readonly #request: Request;
  readonly #handler: Handler<unknown, unknown>;
  readonly #settings: PoolSettings;
  readonly #leases: LeaseKeeper;
  readonly #stopping = new AbortController();
  /** Nobody waits for a completion's answer, since `#exchange` deals with every outcome itself. */
  readonly #completions = new Batcher<Completion, never>({
    send: (batch) => this.#exchange(batch),
    // Handlers that are about to start may finish at once, and their results can then go along.
    defer: (flush) => (this.#starts.waiting > 0 ? this.#starts.run(flush) : queueMicrotask(flush)),
    mayBeOneCallsFault: () => false,
  });
  /** Starts the handlers one by one, so that results and renewals get out between those that block. */
  readonly #starts = new TimeSlices();
  readonly stopped: Promise<void>;
  #onIdle = (): void => {};
  #asked = 0;
  #awaiting = false;
  #scheduled = false;

  constructor(
    request: Request,
    calls: LeaseCalls,
    handler: Handler<unknown, unknown>,
    settings: PoolSettings,
    guard: StallGuard | undefined,
  ) {
    this.#request = request;
    this.#handler = handler;
    this.#settings = settings;
    this.#leases = new LeaseKeeper(calls, settings, guard, {
      persist: (call) => this.#persist(call),
      onFreed: () => this.#schedule(),
    });
    this.stopped = new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    }).then(() => this.#leases.close());
    this.#schedule();
  }

  async stop(options: { graceMs?: number } = {}): Promise<void> {
    const { graceMs = 30_000 } = checkOptions(options, ["graceMs"]);
    this.#stopping.abort();
    this.#schedule();
    const timers = [
      setTimeout(() => void this.#abandon(), Math.min(graceMs, limits.maxInt)),
      setTimeout(() => this.#giveUp(), Math.min(graceMs + lastAnswersMs, limits.maxInt)),
    ];
    await this.stopped;
    timers.forEach(clearTimeout);
  }

  /** Claims for the free places, or ends a pool that is stopping and has nothing left to do. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    // It is deferred so that places which come free together are claimed for together.
    queueMicrotask(() => {
      this.#scheduled = false;
      if (!this.#stopping.signal.aborted) {
        if (!this.#awaiting && this.#free > 0) void this.#awaitClaims();
      } else if (this.#leases.jobs.size === 0 && this.#asked === 0) this.#onIdle();
    });
  }

  get #free(): number {
    return this.#settings.concurrency - this.#leases.jobs.size - this.#asked;
  }

  /**
   * Repeats a call for as long as an outage lasts, unless the pool is stopping. Giving up on a result would run its
   * ticket again, and giving up on a claim's requestId would strand the tickets that it may have taken.
   */
  #persist<T>(call: () => Promise<T>): Promise<T> {
    const when = (error: unknown): boolean => {
      if (!isTransient(error) || this.#stopping.signal.aborted) return false;
      this.#settings.onError(error);
      return true;
    };
    return retry(call, { when, pauseMs: pauseAfterErrorMs });
  }

  async #awaitClaims(): Promise<void> {
    const { signal } = this.#stopping;
    const limit = Math.min(this.#free, limits.listItems);
    this.#awaiting = true;
    this.#asked += limit;
    const call = newClaimCall();
    try {
      const send = async (variables: AwaitClaimsVariables, policy: Policy): Promise<WorkClaim[]> =>
        present(
          (await this.#persist(() => this.#request(AwaitClaimsDocument, variables, policy))).claimTickets,
        );
      const variables = { ...this.#settings.terms, limit, waitMs: claimWaitMs, requestId: call.requestId };
      const policy = { checked: true, takes: true, signal, onUnanswered: call.onUnanswered };
      await this.#start(await take(send, variables, policy), call);
    } catch (error) {
      if (error !== signal.reason) this.#settings.onError(error);
      await pause(pauseAfterErrorMs, signal);
    } finally {
      this.#asked -= limit;
      this.#awaiting = false;
      this.#schedule();
    }
  }

  /** Completes tickets, and claims for their places in the same commit. */
  async #exchange(batch: Completion[]): Promise<never[]> {
    const { terms, onError } = this.#settings;
    const call = newClaimCall();
    let exchange: ExchangeClaimsData["exchangeTickets"] | undefined;
    if (!this.#stopping.signal.aborted) {
      const variables = {
        ...terms,
        complete: batch.map(({ input }) => input),
        limit: batch.length,
        requestId: call.requestId,
      };
      const policy = { repeatable: true, checked: true, onUnanswered: call.onUnanswered };
      const send = (): Promise<ExchangeClaimsData> =>
        this.#request(ExchangeClaimsDocument, variables, policy);
      exchange = (await this.#persist(send).catch((error) => void onError(error)))?.exchangeTickets;
    }
    const starting = this.#start(exchange?.claims ?? [], call);
    if (exchange)
      for (const [index, { job }] of batch.entries())
        this.#leases.checkCompleted(job, exchange.completed[index]);
    // Each is a call of its own here, so that neither the claim's refusal nor another result's can keep it from being stored.
    else await Promise.all(batch.map(({ job, input }) => this.#leases.complete(job, input)));
    await starting;
    for (const { job } of batch) this.#leases.drop(job);
    this.#schedule();
    return [];
  }

  async #start(claims: WorkClaim[], { sentAt, repeated }: ClaimCall): Promise<void> {
    if (claims.length === 0) return;
    if (this.#stopping.signal.aborted) return this.#leases.release(claims.map(({ lease }) => lease));
    const now = performance.now();
    const jobs = claims.map((claim) => this.#leases.hold(claim, now));
    // These leases may have been running for a while, so a handler starts only if its lease can be renewed.
    if (repeated || this.#leases.hasStalledSince(sentAt)) await this.#leases.renew(jobs);
    for (const job of jobs) this.#starts.run(() => void this.#run(job));
  }

  async #run(job: HeldJob): Promise<void> {
    try {
      const result = job.lost ?? (await this.#handler(job.ticket, job));
      job.handled = true;
      if (!job.lost) return this.#complete(job, result);
    } catch (thrown) {
      job.handled = true;
      if (!job.lost) await this.#settleThrown(job, thrown);
    }
    if (job.lost) await this.#leases.letGo(job);
    this.#leases.drop(job);
    this.#schedule();
  }

  #settleThrown(job: HeldJob, thrown: unknown): Promise<void> {
    if (thrown instanceof RetryLater) return this.#leases.putOff(job, thrown);
    this.#settings.onFailure(thrown, job.ticket);
    return this.#leases.fail(job, thrown);
  }

  #complete(job: HeldJob, result: unknown): void {
    const completion = this.#leases.completionOf(job, result);
    void this.#completions.add(
      "",
      { job, input: present(completion.values[0]) },
      weightInMessage(completion),
    );
    // After a handler that blocked the process, its result leaves before the next handler starts.
    if (this.#starts.waiting > 0 && !this.#starts.hasTime()) this.#completions.flush();
  }

  #giveUp(): void {
    const message =
      "The worker stopped before its last calls were answered. Any lease that they left will lapse.";
    this.#settings.onError(errorFor("NO_ANSWER", message, { applied: null }));
    this.#onIdle();
  }

  /** A handler that ignores its signal is left running, but no longer holds up the stop. */
  async #abandon(): Promise<void> {
    const running = [...this.#leases.jobs].filter((job) => !job.handled);
    // Counted as asked for, so that the pool is not idle before the release is answered.
    this.#asked += running.length;
    for (const job of running) {
      job.lose(new Error("The worker is stopping."));
      this.#leases.drop(job);
    }
    await this.#leases.release(running.map((job) => job.lease));
    this.#asked -= running.length;
    this.#schedule();
  }
}

/** One claim, with all its tries. */
interface ClaimCall {
  requestId: string;
  sentAt: number;
  /** Whether a try may have taken tickets and lost its answer. */
  repeated: boolean;
  onUnanswered(): void;
}

function newClaimCall(): ClaimCall {
  const call: ClaimCall = {
    requestId: newRequestId(),
    sentAt: performance.now(),
    repeated: false,
    onUnanswered() {
      call.repeated = true;
    },
  };
  return call;
}
