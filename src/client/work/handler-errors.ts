import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { PauseScope } from "../../model/queue.ts";
import { recognizeCopies } from "../../model/recognize-copies.ts";
import { checkOptions } from "../check-options.ts";

// What a handler throws to say what should become of its ticket.

/** Makes the ticket a dead letter at once. */
export class PermanentError extends Error {
  static {
    recognizeCopies(PermanentError, "PermanentError");
  }

  override readonly name: string = "PermanentError";
}

/** Fails the attempt as any error does, but the next one comes after this delay in place of the queue's backoff. */
export class RetryError extends Error {
  static {
    recognizeCopies(RetryError, "RetryError");
  }

  override readonly name = "RetryError";
  readonly retryInMs: number;

  constructor(message: string, { retryInMs, ...options }: ErrorOptions & { retryInMs: number }) {
    super(message, options);
    this.retryInMs = delayOf("retryInMs", retryInMs);
  }
}

/**
 * Gives the ticket back for a while, as after a 429. It is no failure, and uses no attempt. With `pause`, no other
 * ticket of its group or queue is handed out for that long either.
 */
export class RetryLater extends Error {
  static {
    recognizeCopies(RetryLater, "RetryLater");
  }

  override readonly name = "RetryLater";
  readonly delayMs: number;
  readonly pause: PauseScope | undefined;

  constructor(delayMs: number, options: { pause?: PauseScope } = {}) {
    super(`The ticket is to be tried again in ${delayMs} ms.`);
    const { pause } = checkOptions(options, ["pause"]);
    if (pause != null && pause !== "GROUP" && pause !== "QUEUE")
      throw badInput("pause", 'must be "GROUP" or "QUEUE"');
    // Even the shortest delay costs the ticket its turn, so that it cannot keep other groups waiting.
    this.delayMs = Math.max(1, delayOf("delayMs", delayMs));
    this.pause = pause;
  }
}

/** A delay is often worked out from a header, so a fraction, or a time that has passed, is put right. */
function delayOf(field: string, ms: number): number {
  if (typeof ms !== "number" || Number.isNaN(ms))
    throw badInput(field, `must be a number of milliseconds, not ${String(ms)}`);
  return Math.min(Math.max(0, Math.ceil(ms)), limits.maxInt);
}
