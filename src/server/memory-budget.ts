import { errorFor } from "../model/errors.ts";
import { limits } from "../model/limits.ts";

/** About what an operation holds besides its request. */
const overheadBytes = 8 * 1024;
/** A large request or answer is held as values, text and bytes, so it counts for more. */
const smallBytes = 64 * 1024;
const largeFactor = 3;

const commonBytes = 10 * limits.requestBytes;
/** Kept for keys that hold little. */
const reserveBytes = 2 * limits.requestBytes;
const littleBytes = limits.requestBytes / 4;

/** A connection that sends nothing of its answers for this long has stalled. */
export const stallMs = 15_000;

/** Made once: refusing must cost less than serving. */
const overloaded = errorFor(
  "REPLICA_BUSY",
  "This replica has too many calls in progress. Nothing was changed.",
);

export interface Share {
  /** For a request whose size shows only as it arrives. Throws OVERLOADED if there is no room. */
  resize(requestBytes: number): void;
  release(): void;
}

/** Bounds the memory of the requests in progress, with their waits, subscriptions and unsent answers. */
export class MemoryBudget {
  readonly #byKey = new Map<string | undefined, number>();
  readonly #sharedAnswers = new WeakMap<Buffer, { senders: number; release: (() => void) | undefined }>();
  #held = 0;
  /** What is held, counting no key for more than a little. Answers may overdraw the rest, but not this. */
  #heldModestly = 0;
  unsentAnswers = 0;

  /** Throws OVERLOADED if there is no room. */
  hold(key: string | undefined, requestBytes: number): Share {
    let bytes = 0;
    const resize = (newRequestBytes: number): void => {
      const more = overheadBytes + newRequestBytes * (newRequestBytes > smallBytes ? largeFactor : 1) - bytes;
      this.checkRoom(key, more);
      this.#add(key, more);
      bytes += more;
    };
    resize(requestBytes);
    return {
      resize,
      release: () => {
        this.#add(key, -bytes);
        bytes = 0;
      },
    };
  }

  /** Counts an answer until it is sent, room or not: its call may have changed something. Gives the release. */
  holdAnswer(key: string | undefined, answerBytes: number): (() => void) | undefined {
    if (answerBytes <= smallBytes) return undefined;
    this.#add(key, answerBytes * largeFactor);
    this.unsentAnswers++;
    return () => {
      this.#add(key, -answerBytes * largeFactor);
      this.unsentAnswers--;
    };
  }

  /** The same for bytes that are being sent to many. They count once, until the last has been sent them. */
  holdSharedAnswer(key: string | undefined, bytes: Buffer): () => void {
    const shared = this.#sharedAnswers.get(bytes) ?? {
      senders: 0,
      release: this.holdAnswer(key, bytes.length),
    };
    this.#sharedAnswers.set(bytes, shared);
    shared.senders++;
    return () => {
      if (--shared.senders > 0) return;
      this.#sharedAnswers.delete(bytes);
      shared.release?.();
    };
  }

  /** Throws OVERLOADED unless this key may hold so much more. */
  checkRoom(key: string | undefined, more = 0): void {
    if (this.#held + more <= commonBytes) return;
    const modest = (this.#byKey.get(key) ?? 0) + more <= littleBytes;
    if (
      !modest ||
      (this.#held + more > commonBytes + reserveBytes && this.#heldModestly + more > reserveBytes)
    )
      throw overloaded;
  }

  /** While it is, a caller that has stopped reading its answers must go. */
  get isTight(): boolean {
    return this.#held > commonBytes / 2;
  }

  #add(key: string | undefined, bytes: number): void {
    this.#held += bytes;
    const own = (this.#byKey.get(key) ?? 0) + bytes;
    this.#heldModestly += Math.min(own, littleBytes) - Math.min(own - bytes, littleBytes);
    if (own === 0) this.#byKey.delete(key);
    else this.#byKey.set(key, own);
  }
}
