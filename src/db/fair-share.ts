import type { Caller } from "../model/caller.ts";
import { despiteLocks } from "./errors.ts";

/**
 * Runs work that may hold a connection for long, once it is the turn of the caller's key. The work is run again
 * after a lock conflict, so only its last statement or transaction may commit a change.
 */
export type InTurn = <T>(caller: Caller, work: () => Promise<T>) => Promise<T>;

interface Share {
  running: number;
  /** Each starts one call's work. */
  waiting: (() => void)[];
}

/** Keeps expensive calls to a part of the pool, so that creates, claims and settling never wait behind them. */
export function fairShare(poolSize: number): InTurn {
  // Three at most, whatever the pool, since each may read 16 MiB before its size is known.
  const places = Math.max(1, Math.min(3, Math.floor(poolSize / 2)));
  // One key cannot have them all, so another key's call usually starts at once.
  const placesPerKey = Math.max(1, places - 1);
  /** By key, with the one that was served longest ago first. */
  const shares = new Map<string, Share>();
  let running = 0;

  function startNext(): void {
    if (running === places) return;
    for (const [key, share] of shares) {
      const start = share.running < placesPerKey && share.waiting.shift();
      if (!start) continue;
      running++;
      share.running++;
      shares.delete(key);
      shares.set(key, share);
      start();
      return;
    }
  }

  async function takeTurn<T>({ grant, presence }: Caller, work: () => Promise<T>): Promise<T> {
    const share = shares.get(grant.id) ?? { running: 0, waiting: [] };
    shares.set(grant.id, share);
    await new Promise<void>((resolve) => {
      share.waiting.push(resolve);
      startNext();
    });
    try {
      presence.throwIfEnded();
      return await work();
    } finally {
      running--;
      if (--share.running === 0 && share.waiting.length === 0) shares.delete(grant.id);
      startNext();
    }
  }

  // A call that waits for a queue to be reconfigured gives up its place meanwhile.
  return (caller, work) => despiteLocks(() => takeTurn(caller, work));
}
