import { jsonText } from "../../model/json-text.ts";
import { limits } from "../../model/limits.ts";
import { snapshot } from "../transport/snapshot.ts";
import type { ClaimedTicket } from "../types.ts";

export interface Job {
  /** Aborts when the lease is lost, the ticket is cancelled, or a stopping pool runs out of patience. */
  readonly signal: AbortSignal;
  /** Stores progress on the ticket; of quick reports the latest wins. It need not be awaited, and never rejects. */
  readonly progress: (value: unknown) => Promise<void>;
}

export type Handler<Payload, Result> = (ticket: ClaimedTicket<Payload>, job: Job) => Result | Promise<Result>;

/** Throw it from a handler to make the ticket a dead letter at once. */
export class PermanentError extends Error {
  override readonly name = "PermanentError";
}

export type Extend = (job: HeldJob, progress?: unknown) => Promise<void>;

/** A ticket in a handler's hands. */
export class HeldJob implements Job {
  readonly lease: string;
  /** When the lease was last known to be whole. */
  renewedAt: number;
  renewing = false;
  /** Why it is no longer this pool's to settle, once it is not. */
  lost: Error | undefined;
  /** Whether the handler has returned or thrown. */
  handled = false;
  readonly #extend: Extend;
  #controller: AbortController | undefined;
  #unsent: { progress: unknown } | undefined;
  #reporting: Promise<void> | undefined;

  constructor(lease: string, now: number, extend: Extend) {
    this.lease = lease;
    this.renewedAt = now;
    this.#extend = extend;
  }

  /** Made on demand, since it costs more than the rest of a short job. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.lost) this.#controller.abort(this.lost);
    return this.#controller.signal;
  }

  /** A getter, so that a handler can destructure it. */
  get progress(): Job["progress"] {
    return (progress) => {
      const [report] = snapshot([{ progress }]).values;
      jsonText("progress", progress, limits.progressBytes);
      if (this.lost || this.handled) return Promise.resolve();
      this.#unsent = report;
      this.#reporting ??= this.#report();
      return this.#reporting;
    };
  }

  lose(reason: string): void {
    if (this.lost || this.handled) return;
    this.lost = new Error(reason);
    this.#controller?.abort(this.lost);
  }

  /** One at a time, so that an older report cannot overtake a newer one. */
  async #report(): Promise<void> {
    while (this.#unsent) {
      const { progress } = this.#unsent;
      this.#unsent = undefined;
      await this.#extend(this, progress);
    }
    this.#reporting = undefined;
  }
}
