import { errorFor } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { pause, retry } from "../../model/retry.ts";
import { checkOptions } from "../check-options.ts";
import { AwaitClaimsDocument, type AwaitClaimsVariables, type WorkClaim } from "../generated.ts";
import { isTransient, present } from "../transport/errors.ts";
import type { Policy, Request } from "../transport/request.ts";
import { newRequestId } from "../transport/request-id.ts";
import { take } from "../transport/take.ts";
import type { Wait } from "../workflows/run.ts";
import { type StepCalls, StepStore } from "../workflows/step-store.ts";
import { type StepContext, Workflow } from "../workflows/workflow.ts";
import { RetryLater } from "./handler-errors.ts";
import { type HeldJob, Suspended } from "./job.ts";
import { LeaseKeeper } from "./lease-keeper.ts";
import type { PoolSettings } from "./options.ts";
import type { StallGuard } from "./stall-guard.ts";

export interface WorkerPool {
  /** Claims no more and lets handlers finish. After `graceMs` (30,000) it aborts them and releases their tickets, which may take five seconds more. */
  stop(options?: { graceMs?: number }): Promise<void>;
}

/** What a pool is handed by its client. */
export interface PoolParts {
  calls: StepCalls;
  settings: PoolSettings;
  guard: StallGuard | undefined;
  stepContext: StepContext | undefined;
}

const claimWaitMs = 30_000;
const pauseAfterErrorMs = 1000;
/** How long a stop waits for answers once its grace is over. */
const lastAnswersMs = 5000;

/** Claims tickets while it has room, settles them, and stops in good order. Its subclasses say how handlers are run. */
export abstract class Pool implements WorkerPool {
  readonly stopped: Promise<void>;
  protected readonly request: Request;
  protected readonly settings: PoolSettings;
  protected readonly leases: LeaseKeeper;
  readonly #stopping = new AbortController();
  #onIdle = (): void => {};
  #claiming = false;
  #releasing = 0;
  #scheduled = false;

  /** Whether a handler may suspend its ticket. */
  protected abstract readonly maySuspend: boolean;

  /** How many more tickets it has room for. */
  protected abstract get room(): number;

  /** Claims up to this many tickets, and starts their handlers. Only one such call is in progress at a time. */
  protected abstract fill(limit: number): Promise<void>;

  /** Stores what a handler returned, and then frees the job's place. */
  protected abstract complete(job: HeldJob, result: unknown): void;

  constructor({ calls, settings, guard, stepContext }: PoolParts) {
    this.request = calls.request;
    this.settings = settings;
    this.leases = new LeaseKeeper(calls, settings, guard, {
      persist: (call) => this.persist(call),
      evict: (job, error) => this.#evict(job, error),
      startWorkflow: (job) =>
        new Workflow({
          job,
          store: new StepStore(job.lease, calls, (call) => this.persist(call)),
          context: stepContext,
          suspend: this.maySuspend ? (wait) => void this.#suspend(job, wait) : undefined,
        }),
    });
    this.stopped = new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    }).then(() => this.leases.close());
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

  protected get isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  /**
   * Repeats a call for as long as an outage lasts, unless the pool is stopping. Giving up on a result would run its
   * ticket again, and giving up on a claim's requestId would strand the tickets that it may have taken.
   */
  protected persist<T>(call: () => Promise<T>): Promise<T> {
    const when = (error: unknown): boolean => {
      if (!isTransient(error) || this.isStopping) return false;
      this.settings.onError(error);
      return true;
    };
    return retry(call, { when, pauseMs: pauseAfterErrorMs });
  }

  protected async claim(limit: number, waitMs: number = claimWaitMs): Promise<HeldJob[]> {
    const call = newClaimCall();
    const send = async (variables: AwaitClaimsVariables, policy: Policy): Promise<WorkClaim[]> =>
      present((await this.persist(() => this.request(AwaitClaimsDocument, variables, policy))).claimTickets);
    const variables = { ...this.settings.terms, limit, waitMs, requestId: call.requestId };
    const { signal } = this.#stopping;
    const policy = { checked: true, takes: true, signal, onUnanswered: call.onUnanswered };
    return this.hold(await take(send, variables, policy), call);
  }

  /** Makes jobs of claims, or gives them back if the pool is stopping. */
  protected async hold(claims: WorkClaim[], { sentAt, repeated }: ClaimCall): Promise<HeldJob[]> {
    if (claims.length === 0) return [];
    if (this.isStopping) {
      await this.leases.release(claims.map(({ lease }) => lease));
      return [];
    }
    const now = performance.now();
    const jobs = claims.map((claim) => this.leases.hold(claim, now));
    // These leases may have been running for a while, so a handler starts only if its lease can be renewed.
    if (repeated || this.leases.hasStalledSince(sentAt)) await this.leases.renew(jobs);
    return jobs;
  }

  /** Settles a job by what `handle` returns or throws. */
  protected async run(job: HeldJob, handle: () => unknown): Promise<void> {
    let result: unknown;
    let failure: { thrown: unknown } | undefined;
    try {
      result = await handle();
    } catch (thrown) {
      failure = { thrown };
    }
    if (job.workflow) await job.workflow.finish();
    // The ticket has been suspended, and the handler has gone on with something else.
    if (job.handled) return;
    job.handled = true;
    const flushing = job.flush();
    if (flushing) await flushing;
    if (job.lost) await this.leases.letGo(job);
    else if (failure) await this.#settleThrown(job, failure.thrown);
    else if (job.completesInTransaction) await this.leases.failUnlessCommitted(job);
    else return this.complete(job, result);
    this.free(job);
  }

  protected free(job: HeldJob): void {
    this.leases.drop(job);
    this.#schedule();
  }

  /** Claims for the free places, or ends a pool that is stopping and has nothing left to do. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    // It is deferred so that places which come free together are claimed for together.
    queueMicrotask(() => {
      this.#scheduled = false;
      if (this.#claiming) return;
      if (!this.isStopping) {
        if (this.room > 0) void this.#fillRoom();
      } else if (this.leases.jobs.size === 0 && this.#releasing === 0) this.#onIdle();
    });
  }

  async #fillRoom(): Promise<void> {
    const { signal } = this.#stopping;
    this.#claiming = true;
    try {
      await this.fill(Math.min(this.room, limits.listItems));
    } catch (error) {
      if (error !== signal.reason) this.settings.onError(error);
      await pause(pauseAfterErrorMs, signal);
    }
    this.#claiming = false;
    this.#schedule();
  }

  async #suspend(job: HeldJob, wait: Wait): Promise<void> {
    const wasHeld = job.lose(new Suspended("The ticket is suspended."));
    job.handled = true;
    await job.flush();
    await (wasHeld ? this.leases.suspend(job, wait) : this.leases.letGo(job));
    this.free(job);
  }

  #settleThrown(job: HeldJob, thrown: unknown): Promise<unknown> {
    if (thrown instanceof RetryLater) return this.leases.putOff(job, thrown);
    this.settings.onFailure(thrown, job.ticket);
    return this.leases.fail(job, thrown);
  }

  /** A job of a batch frees no place while others of its batch run, and then there is nothing to report. */
  #evict(job: HeldJob, error: Error): void {
    const { room } = this;
    this.free(job);
    if (this.room > room) this.settings.onError(error);
  }

  #giveUp(): void {
    const message =
      "The worker stopped before its last calls were answered. Any lease that they left will lapse.";
    this.settings.onError(errorFor("NO_ANSWER", message, { applied: null }));
    this.#onIdle();
  }

  /** A handler that ignores its signal is left running, but no longer holds up the stop. */
  async #abandon(): Promise<void> {
    const running = [...this.leases.jobs].filter((job) => !job.handled);
    this.#releasing++;
    for (const job of running) {
      job.lose(new Error("The worker is stopping."));
      this.leases.drop(job);
    }
    await Promise.all(running.map((job) => job.flush()));
    await this.leases.release(running.map((job) => job.lease));
    this.#releasing--;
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

export function newClaimCall(): ClaimCall {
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
