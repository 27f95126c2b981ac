import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Database } from "../../db/database.ts";

interface Seen {
  queue: string;
  name: string;
  /** Its claims that have no answer yet. */
  asking: number;
  /** These are on the clock of `performance.now`. */
  seenAt: number;
  storedAt: number;
}

/** A busy worker's row is written this often. */
const storeEveryMs = 5000;

const storeWorkers = {
  name: "store_workers",
  text: `
    insert into ticketq.workers as w (queue, name, last_seen_at)
    select queue, name, now() - age_ms * interval '1 millisecond' from unnest($1::text[], $2::text[], $3::float8[]) s (queue, name, age_ms)
    order by queue collate "C", name collate "C"
    on conflict (queue, name) do update set last_seen_at = greatest(w.last_seen_at, excluded.last_seen_at)`,
};

/** The named workers that ask this replica for tickets. They are stored apart from their claims, which so cost no more. */
export class SeenWorkers {
  readonly #db: Database;
  readonly #workers = new LRUCache<string, Seen>({ max: 10_000 });
  readonly #oneAtATime = pLimit(1);

  constructor(db: Database) {
    this.#db = db;
  }

  /** Notes that a worker asks for tickets, from now until the claim has its answer. */
  during<T>(queue: string, name: string, claim: Promise<T>): Promise<T> {
    const key = `${queue} ${name}`;
    const seen = this.#workers.get(key) ?? {
      queue,
      name,
      asking: 0,
      seenAt: 0,
      storedAt: Number.NEGATIVE_INFINITY,
    };
    this.#workers.set(key, seen);
    seen.asking++;
    return claim.finally(() => {
      seen.asking--;
      seen.seenAt = performance.now();
    });
  }

  /** Stores the workers that are new, or whose rows have become old, and forgets those that have stopped asking. */
  store(): Promise<void> {
    return this.#oneAtATime(async () => {
      const now = performance.now();
      const due: Seen[] = [];
      for (const [key, seen] of [...this.#workers]) {
        if (seen.asking > 0) seen.seenAt = now;
        if (now - seen.storedAt < storeEveryMs) continue;
        if (seen.seenAt > seen.storedAt) due.push(seen);
        else this.#workers.delete(key);
      }
      if (due.length === 0) return;
      const columns = [
        due.map((seen) => seen.queue),
        due.map((seen) => seen.name),
        due.map((seen) => now - seen.seenAt),
      ];
      await this.#db.run(storeWorkers, columns);
      for (const seen of due) seen.storedAt = now;
    });
  }
}
