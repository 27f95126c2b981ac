import { TicketqError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";

/** About what an operation holds besides its request. */
const overheadBytes = 8 * 1024;
const smallBytes = 64 * 1024;
/** A request takes several times its size once parsed. Small ones get a share that large ones cannot use up. */
const largeBudget = 3 * limits.requestBytes;
const totalBudget = 10 * limits.requestBytes;

/** Made once: refusing must cost less than serving. */
const overloaded = new TicketqError(
  "OVERLOADED",
  "This replica has too many calls in progress. Nothing was changed.",
);

/** Bounds the memory of the requests in progress, waits and subscriptions included. */
export class Budget {
  #held = 0;
  #heldByLarge = 0;

  /** Each call that returns must be matched by one of `release`. */
  hold(requestBytes: number): void {
    const large = requestBytes > smallBytes ? requestBytes : 0;
    if (this.#held + requestBytes > totalBudget || this.#heldByLarge + large > largeBudget) {
      throw overloaded;
    }
    this.#held += requestBytes + overheadBytes;
    this.#heldByLarge += large;
  }

  release(requestBytes: number): void {
    this.#held -= requestBytes + overheadBytes;
    if (requestBytes > smallBytes) this.#heldByLarge -= requestBytes;
  }
}
