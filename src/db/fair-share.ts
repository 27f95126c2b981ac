import type { Caller } from "../model/caller.ts";
import { retryOnLockConflict } from "./errors.ts";

/**
 * Runs work that may hold a connection for long, once it is the turn of the caller's key. The work is run again
 * after a lock conflict, so only its last statement or transaction may commit a change.
 */
export type InTurn = <T>(caller: Caller, work: () => Promise<T>) => Promise<T>;

interface Share {
  running: number;
  /** Each function starts the work of one waiting call. */
  waiting: Set<() => void>;
}

/** Keeps a kind of call to a few of the pool's connections, so that creates, claims and settling never wait behind it. */
export function fairShare(places: number): InTurn {
  // One key cannot have them all, so another key's call usually starts at once.
  const placesPerKey = Math.max(1, places - 1);
  /** By key, with the one that was served longest ago first. */
  const shares = new Map<string, Share>();
  let running = 0;

  function startNext(): void {
    if (running === places) return;
    for (const [key, share] of shares) {
      const [start] = share.waiting;
      if (!start || share.running === placesPerKey) continue;
      share.waiting.delete(start);
      running++;
      share.running++;
      shares.delete(key);
      shares.set(key, share);
      start();
      return;
    }
  }

  async function takeTurn<T>({ grant, cancellation }: Caller, work: () => Promise<T>): Promise<T> {
    cancellation.throwIfAborted();
    const share = shares.get(grant.id) ?? { running: 0, waiting: new Set() };
    shares.set(grant.id, share);
    const forgetIfIdle = (): void => {
      if (share.running + share.waiting.size === 0) shares.delete(grant.id);
    };
    await new Promise<void>((resolve, reject) => {
      // A call whose caller has left no longer counts in the memory budget, so it must not stay here.
      const stopListening = cancellation.onAbort((reason) => {
        share.waiting.delete(start);
        forgetIfIdle();
        reject(reason);
      });
      const start = (): void => {
        stopListening();
        resolve();
      };
      share.waiting.add(start);
      startNext();
    });
    try {
      return await work();
    } finally {
      running--;
      share.running--;
      forgetIfIdle();
      startNext();
    }
  }

  // A call that waits for a queue to be reconfigured gives up its place meanwhile.
  return (caller, work) => retryOnLockConflict(() => takeTurn(caller, work));
}
