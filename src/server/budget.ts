import { TicketqError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";

/** About what an operation holds besides its request. */
const overheadBytes = 8 * 1024;
/** A large request takes several times its size once parsed, so it counts for more. */
const smallBytes = 64 * 1024;
const largeFactor = 3;

const totalBytes = 12 * limits.requestBytes;
/** The rest is kept for keys that hold little. */
const commonBytes = 10 * limits.requestBytes;
const littleBytes = limits.requestBytes / 4;

/** Made once: refusing must cost less than serving. */
const overloaded = new TicketqError(
  "OVERLOADED",
  "This replica has too many calls in progress. Nothing was changed.",
);

/** Bounds the memory of the requests in progress, waits and subscriptions included. */
export class Budget {
  readonly #byKey = new Map<string | undefined, number>();
  #held = 0;

  /** Gives the function that gives the share back, to be called once. */
  hold(key: string | undefined, requestBytes: number): () => void {
    const bytes = overheadBytes + requestBytes * (requestBytes > smallBytes ? largeFactor : 1);
    const modest = (this.#byKey.get(key) ?? 0) + bytes <= littleBytes;
    if (this.#held + bytes > (modest ? totalBytes : commonBytes)) throw overloaded;
    this.#add(key, bytes);
    return () => this.#add(key, -bytes);
  }

  #add(key: string | undefined, bytes: number): void {
    this.#held += bytes;
    const own = (this.#byKey.get(key) ?? 0) + bytes;
    if (own === 0) this.#byKey.delete(key);
    else this.#byKey.set(key, own);
  }
}
