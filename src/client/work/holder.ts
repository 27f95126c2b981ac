import { errorFor, hasCode } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { LeaseCalls } from "../calls/leases.ts";
import { type CompleteInput, ExtendLeasesDocument, type WorkClaim } from "../generated.ts";
import type { Request } from "../transport/request.ts";
import { type Snapshot, snapshot } from "../transport/snapshot.ts";
import type { LeaseResult } from "../types.ts";
import { describeThrown } from "./describe-thrown.ts";
import { HeldJob, type JobOwner, PermanentError } from "./job.ts";
import type { PoolSettings } from "./options.ts";
import { storable } from "./storable.ts";

/** How long a handler may go on after its signal has aborted, before its place goes to another ticket. */
const abortGraceMs = 5000;

/** Keeps a pool's leases alive on one timer, and settles them. Failures go to `onError`; nothing rejects. */
export class Holder implements JobOwner {
  readonly jobs = new Set<HeldJob>();
  readonly onError: (error: unknown) => void;
  readonly #request: Request;
  readonly #calls: LeaseCalls;
  readonly #leaseMs: number;
  readonly #onFreed: () => void;
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #graces = new Set<ReturnType<typeof setTimeout>>();
  #renewedAllAt = performance.now();

  constructor(request: Request, calls: LeaseCalls, { terms, onError }: PoolSettings, onFreed: () => void) {
    this.#request = request;
    this.#calls = calls;
    this.#leaseMs = terms.leaseMs;
    this.onError = onError;
    this.#onFreed = onFreed;
    // A third, so that a lease outlives one failed renewal.
    this.#timer = setInterval(() => this.#tick(), terms.leaseMs / 3);
  }

  hold({ lease, ticket }: WorkClaim, now: number): HeldJob {
    const job = new HeldJob(lease, ticket, now, this);
    this.jobs.add(job);
    return job;
  }

  /** The input that completes a job. The work is done, so a result that cannot be stored must not fail it. */
  completionOf(job: HeldJob, result: unknown): Snapshot<CompleteInput> {
    try {
      return storable("result", { lease: job.lease, result });
    } catch (error) {
      return snapshot([this.#withoutResult(job, error)]);
    }
  }

  async complete(job: HeldJob, input: CompleteInput): Promise<void> {
    try {
      const [result] = await this.#calls.completeTickets([input]);
      this.checkCompleted(job, result);
    } catch (error) {
      if (!hasCode(error, "BAD_USER_INPUT") || input.result == null) this.onError(error);
      else await this.complete(job, this.#withoutResult(job, error));
    }
  }

  /** The handler has returned by now, so its signal can no longer tell it. */
  checkCompleted({ ticket }: HeldJob, result: Pick<LeaseResult, "outcome"> | undefined): void {
    if (result?.outcome === "OK") return;
    const message = `Ticket ${ticket.id} was cancelled, or its lease had lapsed, so its result was not stored.`;
    this.onError(errorFor("LEASE_LOST", message));
  }

  async fail({ lease }: HeldJob, thrown: unknown): Promise<void> {
    const input = { lease, ...describeThrown(thrown), retry: !(thrown instanceof PermanentError) };
    await this.#calls.failTickets([input]).catch(this.onError);
  }

  async release(leases: string[]): Promise<void> {
    for (const part of inParts(leases)) await this.#calls.releaseTickets(part).catch(this.onError);
  }

  async sendProgress(job: HeldJob, progress: unknown): Promise<void> {
    await this.#extend([job], () => this.#calls.extendLeases([{ lease: job.lease, progress }]));
  }

  /** Handlers that block the process one after another also keep the timer from firing. */
  renewIfLate(): void {
    if (performance.now() - this.#renewedAllAt > this.#leaseMs / 3) this.renewAll();
  }

  /** This goes past the merging of calls, which would hold it back until the last one's answer has been read. */
  renewAll(): void {
    this.#renewedAllAt = performance.now();
    for (const jobs of inParts([...this.jobs].filter((job) => !job.lost))) {
      const inputs = jobs.map(({ lease }) => ({ lease }));
      void this.#extend(jobs, async () => {
        const data = await this.#request(
          ExtendLeasesDocument,
          { inputs },
          { repeatable: true, checked: true },
        );
        return data.extendLeases ?? [];
      });
    }
  }

  close(): void {
    clearInterval(this.#timer);
    for (const grace of this.#graces) clearTimeout(grace);
  }

  #withoutResult({ lease, ticket }: HeldJob, cause: unknown): CompleteInput {
    const resultError = describeThrown(cause).message;
    const message = `The result of ticket ${ticket.id} cannot be stored, so it is completed without one: ${resultError}`;
    this.onError(errorFor("INVALID_VALUE", message, { path: ["result"], cause }));
    return { lease, resultError };
  }

  async #extend(jobs: HeldJob[], send: () => Promise<LeaseResult[]>): Promise<void> {
    const sentAt = performance.now();
    try {
      const results = await send();
      for (const [index, job] of jobs.entries()) {
        const result = results[index];
        job.renewedAt = Math.max(job.renewedAt, sentAt);
        job.ticksUnrenewed = 0;
        if (result?.state === "CANCELLED") this.#lose(job, "The ticket was cancelled.", false);
        else if (result?.outcome !== "OK") this.#lose(job, "The lease was lost.", true);
      }
    } catch (error) {
      this.onError(error);
    }
  }

  #tick(): void {
    const now = performance.now();
    for (const job of this.jobs) {
      // Ticks count as well as time: after a stall of this process, the answers may be waiting to be read.
      if (++job.ticksUnrenewed >= 3 && now - job.renewedAt >= this.#leaseMs)
        this.#lose(job, "The lease could not be renewed.", true);
    }
    this.renewAll();
  }

  /** A fault is reported, since the ticket may now run twice. A cancel is somebody's wish. */
  #lose(job: HeldJob, reason: string, isFault: boolean): void {
    if (!job.lose(reason)) return;
    const { id } = job.ticket;
    if (isFault) this.onError(errorFor("LEASE_LOST", `${reason} Ticket ${id} is no longer this worker's.`));
    const grace = setTimeout(() => {
      this.#graces.delete(grace);
      if (!this.jobs.delete(job)) return;
      const message = `The handler of ticket ${id} is still running ${abortGraceMs} ms after its signal aborted, so its place goes to another ticket. ${reason}`;
      this.onError(errorFor("LEASE_LOST", message));
      this.#onFreed();
    }, abortGraceMs);
    this.#graces.add(grace);
  }
}

/** Cuts a list into parts that each fit in one call. */
function inParts<Item>(items: Item[]): Item[][] {
  const { listItems } = limits;
  return Array.from({ length: Math.ceil(items.length / listItems) }, (_, n) =>
    items.slice(n * listItems, (n + 1) * listItems),
  );
}
