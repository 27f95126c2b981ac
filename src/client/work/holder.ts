import { hasCode, TicketqError } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { LeaseCalls } from "../calls/leases.ts";
import type { CompleteInput } from "../generated.ts";
import type { LeaseResult } from "../types.ts";
import { type Extend, HeldJob, PermanentError } from "./job.ts";

/** Keeps a pool's leases alive on one timer, and settles them. Failures go to `report`; nothing rejects. */
export class Holder {
  readonly jobs = new Set<HeldJob>();
  readonly #calls: LeaseCalls;
  readonly #leaseMs: number;
  readonly #report: (error: unknown) => void;
  readonly #timer: ReturnType<typeof setInterval>;

  constructor(calls: LeaseCalls, leaseMs: number, report: (error: unknown) => void) {
    this.#calls = calls;
    this.#leaseMs = leaseMs;
    this.#report = report;
    // A third, so that a lease outlives one failed renewal.
    this.#timer = setInterval(() => this.#renewAll(), leaseMs / 3);
  }

  hold(lease: string, now: number): HeldJob {
    const job = new HeldJob(lease, now, this.#extend);
    this.jobs.add(job);
    return job;
  }

  async complete(inputs: CompleteInput[]): Promise<void> {
    try {
      this.checkCompleted(await this.#calls.completeTickets(inputs));
    } catch (error) {
      if (!hasCode(error, "BAD_USER_INPUT")) return this.#report(error);
      await Promise.all(inputs.map(({ lease }) => this.fail(lease, error)));
    }
  }

  /** The handler has returned by now, so its signal can no longer tell it. */
  checkCompleted(results: Pick<LeaseResult, "outcome">[]): void {
    for (const { outcome } of results) {
      if (outcome === "OK") continue;
      this.#report(
        new TicketqError(
          "CONFLICT",
          "A result was not stored: its ticket was cancelled, or its lease had lapsed.",
        ),
      );
    }
  }

  async fail(lease: string, thrown: unknown): Promise<void> {
    const message = describe(thrown).slice(0, limits.failureLength);
    await this.#calls
      .failTickets([{ lease, message, retry: !(thrown instanceof PermanentError) }])
      .catch(this.#report);
  }

  async release(leases: string[]): Promise<void> {
    for (let start = 0; start < leases.length; start += limits.listItems) {
      await this.#calls.releaseTickets(leases.slice(start, start + limits.listItems)).catch(this.#report);
    }
  }

  close(): void {
    clearInterval(this.#timer);
  }

  readonly #extend: Extend = async (job, progress) => {
    const sentAt = performance.now();
    try {
      const [result] = await this.#calls.extendLeases([{ lease: job.lease, progress }]);
      if (result?.outcome !== "OK") {
        job.lose(result?.state === "CANCELLED" ? "The ticket was cancelled." : "The lease was lost.");
      }
      job.renewedAt = Math.max(job.renewedAt, sentAt);
      job.renewing = false;
    } catch (error) {
      this.#report(error);
    }
  };

  #renewAll(): void {
    const now = performance.now();
    for (const job of this.jobs) {
      // Only an unanswered renewal counts: after a stall of this process a late one may still be in time.
      if (job.renewing && now - job.renewedAt >= this.#leaseMs) job.lose("The lease could not be renewed.");
      if (job.lost) continue;
      job.renewing = true;
      void this.#extend(job);
    }
  }
}

function describe(thrown: unknown): string {
  try {
    if (thrown instanceof Error) return String(thrown.message || thrown.name);
    return typeof thrown === "object" ? (JSON.stringify(thrown) ?? "") : String(thrown);
  } catch {
    return "The handler threw a value that has no text.";
  }
}
