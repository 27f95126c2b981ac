import { errorFor } from "../model/errors.ts";
import { limits } from "../model/limits.ts";

/** About what an operation holds besides its request. */
const overheadBytes = 8 * 1024;
/** A large request or answer is held as values, text and bytes, so it counts for more. */
const smallBytes = 64 * 1024;
const largeFactor = 3;

const commonBytes = 10 * limits.requestBytes;
/** This part of the budget is reserved for API keys that are using little memory. */
const reserveBytes = 2 * limits.requestBytes;
const littleBytes = limits.requestBytes / 4;

/** A connection that sends nothing of its answers for this long has stalled. */
export const stallMs = 15_000;

/** The error is made once, because refusing a call must cost less than serving it. */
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
  /** Each key counts for a small amount at most here, so one key's unsent answers cannot use up the reserve. */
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

  /**
   * Counts an answer until it is sent, even without room, since its call may have changed something. Gives the
   * function that releases it.
   */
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

  /**
   * Whether more than half the budget is in use. While it is, a caller that has stopped reading its answers is
   * disconnected.
   */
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
