import { completeIn, type Transaction } from "../transactions.ts";
import type { ClaimedTicket } from "../types.ts";
import type { Steps, Waits } from "../workflows/types.ts";
import type { Workflow } from "../workflows/workflow.ts";
import { describeThrown } from "./describe-thrown.ts";
import { type Report, Reporter } from "./reporter.ts";
import { storable } from "./storable.ts";

export interface Job<Result = unknown> extends Steps, Waits {
  /** Aborts when the lease is lost, the ticket is cancelled, its time is up, it is suspended, or the grace period of a stopping pool ends. */
  readonly signal: AbortSignal;
  /** Stores progress on the ticket; of quick reports the latest wins. It need not be awaited, and never throws or rejects. */
  readonly progress: (value: unknown) => Promise<void>;
  /** Adds a line to the ticket's logs. Lines are sent in batches, and all of them before the ticket is settled. */
  readonly log: (line: string) => void;
  /**
   * Completes the ticket when this transaction commits, and gives the result back. If the lease is lost, the transaction
   * fails. From then on what the handler returns is ignored, and the attempt fails unless the transaction has committed.
   */
  readonly completeIn: <Given extends Result>(transaction: Transaction, result?: Given) => Promise<Given>;
}

/** The reason of a job's signal when its ticket is suspended. */
export class Suspended extends Error {}

export type Handler<Payload, Result> = (ticket: ClaimedTicket<Payload>, job: Job) => Result | Promise<Result>;

/** What a job needs of the pool that holds it. */
export interface JobOwner {
  sendReport(job: HeldJob, report: Report): Promise<void>;
  onError(error: unknown): void;
  startWorkflow(job: HeldJob): Workflow;
}

/** A claimed ticket that this pool is working on. */
export class HeldJob implements Job {
  readonly lease: string;
  readonly ticket: ClaimedTicket;
  readonly claimedAt: number;
  /** Fires when the attempt's time is up, if it has a limit. */
  timeLimit: ReturnType<typeof setTimeout> | undefined;
  /** When the lease was last granted or renewed. */
  renewedAt: number;
  /** The times that the renewal timer has fired since then. */
  ticksUnrenewed = 0;
  /** Why it is no longer this pool's to settle, once it is not. */
  lost: Error | undefined;
  /** Whether the server has refused to renew its lease, as it does after a cancel. */
  refused = false;
  /** Whether the handler has returned or thrown, or its ticket has been suspended. */
  handled = false;
  /** Made when the handler first uses a step or a wait. */
  workflow: Workflow | undefined;
  /** Whether the handler has left the completion to a transaction of its own. */
  completesInTransaction = false;
  /** Throws unless `completeIn` may store this. */
  checkResult: ((result: unknown) => Promise<unknown>) | undefined;
  readonly #owner: JobOwner;
  #controller: AbortController | undefined;
  #reporter: Reporter | undefined;

  constructor(lease: string, ticket: ClaimedTicket, now: number, owner: JobOwner) {
    this.lease = lease;
    this.ticket = ticket;
    this.claimedAt = now;
    this.renewedAt = now;
    this.#owner = owner;
  }

  /** Made on demand, since it costs more than the rest of a short job. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.lost) this.#controller.abort(this.lost);
    return this.#controller.signal;
  }

  // These are getters, so that a handler can destructure them.
  get progress(): Job["progress"] {
    return async (progress) => {
      if (this.lost || this.handled) return;
      try {
        await this.#reports.progress(storable("progress", { progress }).values[0]?.progress);
      } catch (error) {
        // A report that cannot be stored is no reason to fail the work, and so to do it again.
        this.#owner.onError(error);
      }
    };
  }

  get log(): Job["log"] {
    return (line) => {
      if (this.lost || this.handled) return;
      const leftMs = this.claimedAt + (this.ticket.timeoutMs ?? Number.POSITIVE_INFINITY) - performance.now();
      this.#reports.log(typeof line === "string" ? line : describeThrown(line).message, leftMs);
    };
  }

  get completeIn(): Job["completeIn"] {
    return (async (transaction, result) => {
      this.completesInTransaction = true;
      const stored = storable("result", { result }).values[0]?.result;
      await this.checkResult?.(stored);
      // The server takes no line once the ticket has finished.
      await this.flush();
      if (this.lost) throw this.lost;
      await completeIn(transaction, this.lease, stored);
      return result;
    }) as Job["completeIn"];
  }

  get step(): Job["step"] {
    return ((name, work) => this.#steps.step(name, work)) as Job["step"];
  }

  get dependencies(): Job["dependencies"] {
    return (() => this.#steps.dependencies()) as Job["dependencies"];
  }

  get children(): Job["children"] {
    return ((name, inputs, options) => this.#steps.children(name, inputs, options)) as Job["children"];
  }

  get sleep(): Job["sleep"] {
    return (name, ms) => this.#steps.sleep(name, ms);
  }

  get waitForSignal(): Job["waitForSignal"] {
    return ((name, options) => this.#steps.waitForSignal(name, options)) as Job["waitForSignal"];
  }

  get #steps(): Workflow {
    this.workflow ??= this.#owner.startWorkflow(this);
    return this.workflow;
  }

  get #reports(): Reporter {
    this.#reporter ??= new Reporter((report) => this.#owner.sendReport(this, report));
    return this.#reporter;
  }

  /** Sends what the handler has reported. It gives undefined if there never was anything, which saves a wait. */
  flush(): Promise<void> | undefined {
    return this.#reporter?.flush();
  }

  /** Marks the job as lost and aborts its signal. Gives false if it was lost or finished already. */
  lose(reason: Error): boolean {
    if (this.lost || this.handled) return false;
    this.lost = reason;
    this.#controller?.abort(this.lost);
    return true;
  }
}
