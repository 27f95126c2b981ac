import { errorFor, hasCode, hasReason } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { LeaseCalls } from "../calls/leases.ts";
import type { CompleteInput, WorkClaim } from "../generated.ts";
import { type Snapshot, snapshot } from "../transport/snapshot.ts";
import type { LeaseResult } from "../types.ts";
import type { Wait } from "../workflows/run.ts";
import type { Workflow } from "../workflows/workflow.ts";
import { describeThrown } from "./describe-thrown.ts";
import { PermanentError, RetryError, type RetryLater } from "./handler-errors.ts";
import { HeldJob, type JobOwner } from "./job.ts";
import type { PoolSettings } from "./options.ts";
import type { Report } from "./reporter.ts";
import type { StallGuard } from "./stall-guard.ts";
import { storable } from "./storable.ts";

/** How long a handler may go on after its signal has aborted, before its place goes to another ticket. */
const abortGraceMs = 5000;

/** Leases are checked this often once they have been held for half as long, so a cancel is heard within a second. */
const checkEveryMs = 500;

/** What a LeaseKeeper needs of its pool. */
export interface KeeperOwner {
  /** Repeats a call for as long as an outage lasts. */
  persist<T>(call: () => Promise<T>): Promise<T>;
  /** Takes its place from a job whose handler has ignored its signal. */
  evict(job: HeldJob, error: Error): void;
  startWorkflow(job: HeldJob): Workflow;
}

/** Keeps a pool's leases alive, watches for their end, and settles them. Failures go to `onError`; nothing rejects. */
export class LeaseKeeper implements JobOwner {
  readonly onError: (error: unknown) => void;
  readonly #jobs = new Set<HeldJob>();
  readonly #calls: LeaseCalls;
  readonly #leaseMs: number;
  readonly #guard: StallGuard | undefined;
  readonly #pool: KeeperOwner;
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #onFailure: PoolSettings["onFailure"];
  readonly #checkTimer = setInterval(() => void this.#check(), checkEveryMs);
  #checking = false;
  readonly #graces = new Set<ReturnType<typeof setTimeout>>();
  #tickedAt = performance.now();
  #stallEndedAt = 0;

  constructor(
    calls: LeaseCalls,
    { terms, onError, onFailure }: PoolSettings,
    guard: StallGuard | undefined,
    pool: KeeperOwner,
  ) {
    this.#calls = calls;
    this.#leaseMs = terms.leaseMs;
    this.onError = onError;
    this.#onFailure = onFailure;
    this.#guard = guard;
    this.#pool = pool;
    // Leases are renewed every third of their length, so that they outlive one failed renewal.
    this.#timer = setInterval(() => this.#tick(), terms.leaseMs / 3);
  }

  get jobs(): ReadonlySet<HeldJob> {
    return this.#jobs;
  }

  hold({ lease, ticket }: WorkClaim, now: number): HeldJob {
    const job = new HeldJob(lease, ticket, now, this);
    this.#jobs.add(job);
    this.#guard?.add(lease);
    if (ticket.timeoutMs !== null) job.timeLimit = setTimeout(() => this.#timeOut(job), ticket.timeoutMs);
    return job;
  }

  /** Frees a job's place. */
  drop(job: HeldJob): void {
    clearTimeout(job.timeLimit);
    this.#guard?.delete(job.lease);
    this.#jobs.delete(job);
  }

  /** Whether the process has been blocked for long since then, so that an answer may have lain unread. */
  hasStalledSince(time: number): boolean {
    return this.#stallEndedAt > time || this.#isLate(performance.now());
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
      const [result] = await this.#pool.persist(() => this.#calls.completeTickets([input]));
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

  /**
   * LEASE_LOST is not reported here, since a failure that was stored, and sent again after a lost answer, gets it
   * too.
   */
  async fail({ lease }: HeldJob, thrown: unknown): Promise<LeaseResult | undefined> {
    const input = {
      lease,
      ...describeThrown(thrown),
      retry: !(thrown instanceof PermanentError),
      retryInMs: thrown instanceof RetryError ? thrown.retryInMs : undefined,
    };
    return (await this.#pool.persist(() => this.#calls.failTickets([input])).catch(this.onError))?.[0];
  }

  /** If the handler's transaction has committed, the lease has ended and this failure is refused. */
  async failUnlessCommitted(job: HeldJob): Promise<void> {
    const error = new Error(
      "The handler returned, but the transaction given to job.completeIn had not committed.",
    );
    const result = await this.fail(job, error);
    if (result?.outcome === "OK") this.#onFailure(error, job.ticket);
  }

  async putOff({ lease }: HeldJob, { delayMs, pause }: RetryLater): Promise<void> {
    await this.#pool
      .persist(() => this.#calls.releaseTickets([lease], { delayMs, pause }))
      .catch(this.onError);
  }

  /** If the ticket was cancelled meanwhile, this also tells the server that its handler has ended. */
  async suspend({ lease }: HeldJob, { until, ...wait }: Wait): Promise<void> {
    const input = { lease, ...wait, until: until === undefined ? null : new Date(until) };
    await this.#pool.persist(() => this.#calls.suspendTickets([input])).catch(this.onError);
  }

  startWorkflow(job: HeldJob): Workflow {
    return this.#pool.startWorkflow(job);
  }

  /** Tells the server that the handler of a cancelled ticket has ended. Under strictGroups its group waits for that. */
  async letGo(job: HeldJob): Promise<void> {
    if (job.refused) await this.release([job.lease]);
  }

  async release(leases: string[]): Promise<void> {
    for (const part of inParts(leases)) await this.#calls.releaseTickets(part).catch(this.onError);
  }

  async sendReport(job: HeldJob, report: Report): Promise<void> {
    await this.#extend([job], report);
  }

  /** Gives whether the server answered for them all. */
  async renew(jobs: HeldJob[]): Promise<boolean> {
    return (await Promise.all(inParts(jobs).map((part) => this.#extend(part)))).every(Boolean);
  }

  close(): void {
    clearInterval(this.#timer);
    clearInterval(this.#checkTimer);
    for (const job of this.#jobs) clearTimeout(job.timeLimit);
    for (const grace of this.#graces) clearTimeout(grace);
    this.#guard?.close();
  }

  #withoutResult({ lease, ticket }: HeldJob, cause: unknown): CompleteInput {
    const isTooLarge = hasReason(cause, "TOO_LARGE") && !cause.inputPath;
    const resultError = isTooLarge
      ? `result may be at most ${limits.valueBytes} bytes of JSON.`
      : describeThrown(cause).message;
    const message = `The result of ticket ${ticket.id} cannot be stored, so it is completed without one: ${resultError}`;
    this.onError(errorFor("INVALID_VALUE", message, { path: ["result"], cause }));
    return { lease, resultError };
  }

  async #extend(jobs: HeldJob[], report?: Report): Promise<boolean> {
    const sentAt = performance.now();
    try {
      const results = await this.#calls.extendLeases(jobs.map(({ lease }) => ({ lease, ...report })));
      for (const [index, job] of jobs.entries()) {
        job.renewedAt = Math.max(job.renewedAt, sentAt);
        job.ticksUnrenewed = 0;
        this.#heed(job, results[index]);
      }
      return true;
    } catch (error) {
      this.onError(error);
      return false;
    }
  }

  /** A check that fails is not reported, since the next renewal will meet the same fault. */
  async #check(): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    const heldSince = performance.now() - checkEveryMs / 2;
    for (const jobs of inParts(
      [...this.#jobs].filter((job) => job.claimedAt < heldSince && !job.lost && !job.handled),
    )) {
      const results = await this.#calls.checkLeases(jobs.map(({ lease }) => lease)).catch(() => []);
      for (const [index, result] of results.entries()) this.#heed(jobs[index] as HeldJob, result);
    }
    this.#checking = false;
  }

  #heed(job: HeldJob, result: LeaseResult | undefined): void {
    if (result?.outcome === "OK" || !this.#jobs.has(job)) return;
    // A queue that keeps no finished tickets has none to give a state for.
    if (job.completesInTransaction && (result?.state ?? "COMPLETED") === "COMPLETED") return;
    job.refused = true;
    if (result?.state === "CANCELLED") this.#lose(job, new Error("The ticket was cancelled."), false);
    else this.#lose(job, new Error("The lease was lost."), true);
  }

  /** The server ends the attempt by its own clock, which started a little earlier, so there is nothing to send. */
  #timeOut(job: HeldJob): void {
    const reason = new DOMException(
      `The attempt timed out after ${job.ticket.timeoutMs} ms.`,
      "TimeoutError",
    );
    if (this.#lose(job, reason, false) && !job.completesInTransaction) this.#onFailure(reason, job.ticket);
  }

  #isLate(now: number): boolean {
    return now - this.#tickedAt > (2 * this.#leaseMs) / 3;
  }

  #tick(): void {
    const now = performance.now();
    if (this.#isLate(now)) this.#stallEndedAt = now;
    this.#tickedAt = now;
    const isGuarded = this.#guard !== undefined && this.#guard.sinceOwnRenewalMs() < this.#leaseMs;
    for (const job of this.jobs) {
      // Ticks count as well as time: after a stall of this process, the answers may be waiting to be read.
      if (++job.ticksUnrenewed >= 3 && now - job.renewedAt >= this.#leaseMs && !isGuarded)
        this.#lose(job, new Error("The lease could not be renewed."), true);
    }
    // A renewal counts only once it is answered: it may still be waiting to be sent when a handler blocks the process.
    void this.renew([...this.#jobs].filter((job) => !job.lost)).then(
      (answered) => answered && this.#guard?.renewed(now),
    );
  }

  /** A lost lease is reported, since the ticket may now run twice. A cancel or a timeout is not. Gives false if the job was over already. */
  #lose(job: HeldJob, cause: Error, isFault: boolean): boolean {
    if (!job.lose(cause)) return false;
    const reason = cause.message;
    this.#guard?.delete(job.lease);
    const { id } = job.ticket;
    if (isFault) this.onError(errorFor("LEASE_LOST", `${reason} Ticket ${id} is no longer this worker's.`));
    const grace = setTimeout(() => {
      this.#graces.delete(grace);
      const message = `The handler of ticket ${id} is still running ${abortGraceMs} ms after its signal aborted, so its place goes to another ticket. ${reason}`;
      this.#pool.evict(job, errorFor("LEASE_LOST", message));
    }, abortGraceMs);
    this.#graces.add(grace);
    return true;
  }
}

/** Cuts a list into parts that each fit in one call. */
function inParts<Item>(items: Item[]): Item[][] {
  const { listItems } = limits;
  return Array.from({ length: Math.ceil(items.length / listItems) }, (_, n) =>
    items.slice(n * listItems, (n + 1) * listItems),
  );
}
