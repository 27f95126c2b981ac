import { fullBatch, maySend } from "../../model/batching.ts";
import { limits } from "../../model/limits.ts";
import type { LeaseCalls } from "../calls/leases.ts";
import { checkOptions } from "../check-options.ts";
import {
  AwaitClaimsDocument,
  type CompleteInput,
  ExchangeClaimsDocument,
  type WorkClaim,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import { fitsOneMessage } from "../transport/merger.ts";
import { pause } from "../transport/pause.ts";
import type { Request } from "../transport/request.ts";
import { type Snapshot, snapshot } from "../transport/snapshot.ts";
import { Holder } from "./holder.ts";
import type { Handler, HeldJob } from "./job.ts";
import type { PoolSettings } from "./options.ts";

export interface WorkerPool {
  /** Claims no more and lets handlers finish. After `graceMs` (30,000) it aborts them and releases their tickets. */
  stop(options?: { graceMs?: number }): Promise<void>;
}

interface Completion {
  job: HeldJob;
  input: Snapshot<CompleteInput>;
}

const claimWaitMs = 30_000;
const pauseAfterErrorMs = 1000;

/** A place is free, or holds a job, or is asked for by a claim in flight. */
export class Pool implements WorkerPool {
  readonly #request: Request;
  readonly #handler: Handler<unknown, unknown>;
  readonly #settings: PoolSettings;
  readonly #holder: Holder;
  readonly #stopping = new AbortController();
  readonly #completions: Completion[] = [];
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
  ) {
    this.#request = request;
    this.#handler = handler;
    this.#settings = settings;
    this.#holder = new Holder(calls, settings.terms.leaseMs, settings.onError);
    this.stopped = new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    }).then(() => this.#holder.close());
    this.#schedule();
  }

  async stop(options: { graceMs?: number } = {}): Promise<void> {
    const { graceMs = 30_000 } = checkOptions(options, ["graceMs"]);
    this.#stopping.abort();
    this.#schedule();
    const impatience = setTimeout(() => void this.#abandon(), Math.min(graceMs, limits.maxInt));
    await this.stopped;
    clearTimeout(impatience);
  }

  /** Deferred, so that handlers which finish together share a message. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      while (this.#completions.length > 0 && maySend(this.#exchanges, this.#completions.length >= fullBatch))
        void this.#exchange();
      if (!this.#stopping.signal.aborted) {
        if (!this.#awaiting && this.#free > 0) void this.#awaitClaims();
      } else if (this.#holder.jobs.size === 0 && this.#asked === 0) this.#onIdle();
    });
  }

  get #free(): number {
    return this.#settings.concurrency - this.#holder.jobs.size - this.#asked;
  }

  async #awaitClaims(): Promise<void> {
    const { signal } = this.#stopping;
    const limit = Math.min(this.#free, limits.listItems);
    this.#awaiting = true;
    this.#asked += limit;
    try {
      const variables = { ...this.#settings.terms, limit, waitMs: claimWaitMs };
      const policy = { repeatable: true, checked: true, takes: true, waitMs: claimWaitMs, signal };
      await this.#start(present((await this.#request(AwaitClaimsDocument, variables, policy)).claimTickets));
    } catch (error) {
      if (!signal.aborted) this.#settings.onError(error);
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
    this.#exchanges++;
    let claims: WorkClaim[] = [];
    let completed = false;
    if (!this.#stopping.signal.aborted) {
      const variables = { ...this.#settings.terms, inputs, limit: batch.length };
      try {
        const data = await this.#request(ExchangeClaimsDocument, variables, {
          repeatable: true,
          checked: true,
          partial: true,
        });
        claims = data.claimTickets ?? [];
        completed = data.completeTickets !== null;
        this.#holder.checkCompleted(data.completeTickets ?? []);
      } catch (error) {
        this.#settings.onError(error);
      }
    }
    const starting = this.#start(claims);
    // As calls of their own, so that a refused result fails only its own ticket.
    if (!completed) await Promise.all(inputs.map((input) => this.#holder.complete([input])));
    await starting;
    for (const { job } of batch) this.#holder.jobs.delete(job);
    this.#exchanges--;
    this.#schedule();
  }

  async #start(claims: WorkClaim[]): Promise<void> {
    if (this.#stopping.signal.aborted) return this.#holder.release(claims.map(({ lease }) => lease));
    const now = performance.now();
    for (const { lease, ticket } of claims) void this.#run(this.#holder.hold(lease, now), ticket);
  }

  async #run(job: HeldJob, ticket: WorkClaim["ticket"]): Promise<void> {
    try {
      const result = await this.#handler(ticket, job);
      job.handled = true;
      if (job.lost) this.#holder.jobs.delete(job);
      else this.#completions.push({ job, input: snapshot([{ lease: job.lease, result }]) });
    } catch (thrown) {
      job.handled = true;
      if (!job.lost) await this.#holder.fail(job.lease, thrown);
      this.#holder.jobs.delete(job);
    }
    this.#schedule();
  }

  /** A handler that ignores its signal is left running, but no longer holds up the stop. */
  async #abandon(): Promise<void> {
    const running = [...this.#holder.jobs].filter((job) => !job.handled);
    // Counted as asked for, so that the pool is not idle before the release is answered.
    this.#asked += running.length;
    for (const job of running) {
      job.lose("The worker is stopping.");
      this.#holder.jobs.delete(job);
    }
    await this.#holder.release(running.map((job) => job.lease));
    this.#asked -= running.length;
    this.#schedule();
  }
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
