import type { ClaimedTicket } from "../types.ts";
import { storable } from "./storable.ts";

export interface Job {
  /** Aborts when the lease is lost, the ticket is cancelled, its time is up, or the grace period of a stopping pool ends. */
  readonly signal: AbortSignal;
  /** Stores progress on the ticket; of quick reports the latest wins. It need not be awaited, and never throws or rejects. */
  readonly progress: (value: unknown) => Promise<void>;
}

export type Handler<Payload, Result> = (ticket: ClaimedTicket<Payload>, job: Job) => Result | Promise<Result>;

/** What a job needs of the pool that holds it. */
export interface JobOwner {
  sendProgress(job: HeldJob, progress: unknown): Promise<void>;
  onError(error: unknown): void;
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
  /** Whether the handler has returned or thrown. */
  handled = false;
  readonly #owner: JobOwner;
  #controller: AbortController | undefined;
  #unsent: { progress: unknown } | undefined;
  #reporting: Promise<void> | undefined;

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

  /** A getter, so that a handler can destructure it. */
  get progress(): Job["progress"] {
    return async (progress) => {
      if (this.lost || this.handled) return;
      try {
        [this.#unsent] = storable("progress", { progress }).values;
      } catch (error) {
        // A report that cannot be stored is no reason to fail the work, and so to do it again.
        return this.#owner.onError(error);
      }
      this.#reporting ??= this.#report();
      await this.#reporting;
    };
  }

  /** Marks the job as lost and aborts its signal. Gives false if it was lost or finished already. */
  lose(reason: Error): boolean {
    if (this.lost || this.handled) return false;
    this.lost = reason;
    this.#controller?.abort(this.lost);
    return true;
  }

  /** One at a time, so that an older report cannot overtake a newer one. */
  async #report(): Promise<void> {
    while (this.#unsent) {
      const { progress } = this.#unsent;
      this.#unsent = undefined;
      await this.#owner.sendProgress(this, progress);
    }
    this.#reporting = undefined;
  }
}
