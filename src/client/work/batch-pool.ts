import { limits } from "../../model/limits.ts";
import { traceBatch } from "../tracing.ts";
import { present } from "../transport/errors.ts";
import { type BatchHandler, handleBatch } from "./batch.ts";
import type { HeldJob } from "./job.ts";
import type { BatchSettings } from "./options.ts";
import { Pool, type PoolParts } from "./pool.ts";

/** Runs up to `concurrency` handlers, each for a batch of tickets. It claims only for the batch that starts next. */
export class BatchPool extends Pool {
  /** A wait never returns, so it would hold up the rest of its batch. */
  protected readonly maySuspend = false;
  readonly #handler: BatchHandler<unknown, unknown>;
  readonly #terms: BatchSettings;
  /** For each job that is held, those of its batch that are too. A batch keeps its place until there are none. */
  readonly #batchOf = new Map<HeldJob, Set<HeldJob>>();
  #running = 0;

  constructor(parts: PoolParts, handler: BatchHandler<unknown, unknown>, terms: BatchSettings) {
    super(parts);
    this.#handler = handler;
    this.#terms = terms;
  }

  protected get room(): number {
    return (this.settings.concurrency - this.#running) * this.#terms.size;
  }

  protected async fill(): Promise<void> {
    const { size, fillMs } = this.#terms;
    const jobs = await this.claim(size);
    if (jobs.length === 0) return;
    const deadline = performance.now() + fillMs;
    try {
      while (jobs.length < size && !this.isStopping) {
        // A ticket's time limit runs from its claim, so waiting may use up only a tenth of it.
        const ends = jobs.map(
          ({ claimedAt, ticket }) => claimedAt + (ticket.timeoutMs ?? limits.maxInt) / 10,
        );
        const leftMs = Math.floor(Math.min(deadline, ...ends) - performance.now());
        if (leftMs <= 0) break;
        jobs.push(...(await this.claim(size - jobs.length, leftMs)));
      }
    } finally {
      this.#start(jobs);
    }
  }

  protected complete(job: HeldJob, result: unknown): void {
    const input = present(this.leases.completionOf(job, result).values[0]);
    void this.leases.complete(job, input).then(() => this.free(job));
  }

  protected override free(job: HeldJob): void {
    const batch = this.#batchOf.get(job);
    this.#batchOf.delete(job);
    if (batch?.delete(job) && batch.size === 0) this.#running--;
    super.free(job);
  }

  /** Tickets that were cancelled or timed out while the batch filled are left out of it. */
  #start(claimed: HeldJob[]): void {
    for (const job of claimed) if (job.lost) void this.run(job, () => {});
    const jobs = claimed.filter((job) => !job.lost);
    if (jobs.length === 0) return;
    const batch = new Set(jobs);
    for (const job of jobs) this.#batchOf.set(job, batch);
    this.#running++;
    const outcomes = traceBatch(jobs, () => handleBatch(this.#handler, jobs));
    for (const [index, job] of jobs.entries()) void this.run(job, () => outcomes[index]);
  }
}
