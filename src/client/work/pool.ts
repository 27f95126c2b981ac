import { fullBatch, maySend } from "../../model/batching.ts";
import { errorFor } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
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
import { fitsOneMessage } from "../transport/merger.ts";
import { pause } from "../transport/pause.ts";
import type { Policy, Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import type { Snapshot } from "../transport/snapshot.ts";
import { take } from "../transport/take.ts";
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
  input: Snapshot<CompleteInput>;
}

const claimWaitMs = 30_000;
const pauseAfterErrorMs = 1000;
/** How long a stop waits for answers once its grace is over. */
const lastAnswersMs = 5000;

/** A place is free, or holds a job, or is asked for by a claim in flight. */
export class Pool implements WorkerPool {
  readonly #request: Request;
  readonly #handler: Handler<unknown, unknown>;
  readonly #settings: PoolSettings;
  readonly #leases: LeaseKeeper;
  readonly #stopping = new AbortController();
  readonly #completions: Completion[] = [];
  /** Starts the handlers one by one, so that results and renewals get out between those that block. */
  readonly #starts = new TimeSlices();
  readonly stopped: Promise<void>;
  #onIdle = (): void => {};
  #asked = 0;
  #exchanges = 0;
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

  /** Deferred, so that handlers which finish together share a message. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      // Handlers that are about to start may finish at once, and their results can go along.
      if (this.#starts.waiting > 0 && this.#starts.hasTime()) return;
      while (this.#completions.length > 0 && maySend(this.#exchanges, this.#completions.length >= fullBatch))
        void this.#exchange();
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
  async #persist<T>(call: () => Promise<T>): Promise<T> {
    const { signal } = this.#stopping;
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (!isTransient(error) || signal.aborted) throw error;
        this.#settings.onError(error);
        await pause(pauseAfterErrorMs, signal);
      }
    }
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

  /** Completes tickets and claims for their places in one message. It never waits, which would hold up the answer. */
  async #exchange(): Promise<void> {
    const batch = takeBatch(this.#completions);
    const inputs = batch.map(({ input }) => present(input.values[0]));
    const { terms, onError } = this.#settings;
    this.#exchanges++;
    const call = newClaimCall();
    let data: ExchangeClaimsData | undefined;
    if (!this.#stopping.signal.aborted) {
      const variables = { ...terms, inputs, limit: batch.length, requestId: call.requestId };
      const policy = { repeatable: true, checked: true, onPartial: onError, onUnanswered: call.onUnanswered };
      const send = (): Promise<ExchangeClaimsData> =>
        this.#request(ExchangeClaimsDocument, variables, policy);
      data = await this.#persist(send).catch((error) => void onError(error));
    }
    const starting = this.#start(data?.claimTickets ?? [], call);
    const results = data?.completeTickets;
    if (results)
      for (const [index, { job }] of batch.entries()) this.#leases.checkCompleted(job, results[index]);
    // As calls of their own, so that a refused result touches only its own ticket.
    else await Promise.all(batch.map(({ job }, index) => this.#leases.complete(job, present(inputs[index]))));
    await starting;
    for (const { job } of batch) this.#leases.drop(job);
    this.#exchanges--;
    this.#schedule();
  }

  async #start(claims: WorkClaim[], { sentAt, repeated }: ClaimCall): Promise<void> {
    if (claims.length === 0) return;
    if (this.#stopping.signal.aborted) return this.#leases.release(claims.map(({ lease }) => lease));
    const now = performance.now();
    const jobs = claims.map((claim) => this.#leases.hold(claim, now));
    // These leases may have been running for a while, so a handler starts only if its lease can be renewed.
    if (repeated || this.#leases.hasStalledSince(sentAt)) await this.#leases.renew(jobs);
    for (const job of jobs) this.#starts.run(() => void (job.lost ? this.#leases.drop(job) : this.#run(job)));
    // This comes after the last of them, and sends the results that were held back for it.
    this.#starts.run(() => this.#schedule());
  }

  async #run(job: HeldJob): Promise<void> {
    try {
      const result = await this.#handler(job.ticket, job);
      job.handled = true;
      if (job.lost) this.#leases.drop(job);
      else this.#completions.push({ job, input: this.#leases.completionOf(job, result) });
    } catch (thrown) {
      job.handled = true;
      if (!job.lost) {
        this.#settings.onFailure(thrown, job.ticket);
        await this.#leases.fail(job, thrown);
      }
      this.#leases.drop(job);
    }
    this.#schedule();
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
      job.lose("The worker is stopping.");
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

function takeBatch(completions: Completion[]): Completion[] {
  const weight = { count: 0, bytes: 0 };
  for (const { input } of completions) {
    if (!fitsOneMessage(weight, input)) break;
    weight.count++;
    weight.bytes += input.bytes;
  }
  return completions.splice(0, weight.count);
}
