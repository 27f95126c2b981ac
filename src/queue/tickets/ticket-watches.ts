import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { installed } from "../../db/functions.ts";
import { type PeriodicTask, runPeriodically } from "../../db/periodic.ts";
import type { Log } from "../../model/log.ts";
import type { Store } from "../dispatch/store.ts";
import { pollMs } from "../waiting/notifier.ts";
import type { PositionReader } from "./read-positions.ts";

/**
 * Everything about a ticket that a watcher is told of, in a few bytes. A deleted ticket has no row.
 * The times show a change that was undone between two looks, which a watcher may have read halfway.
 */
const statement = {
  name: "read_marks",
  text: `
    select insertion_id as id, concat_ws(' ', state, attempt, priority, run_at, lease_expires_at, md5(progress::text)) as mark
    from unnest($1::bigint[]) w (id), lateral (select * from ${installed("ticket_rows")} where insertion_id = w.id offset 0) d`,
};

interface Watcher {
  insertionId: number;
  withPlace: boolean;
  mark?: string;
  notify(): void;
}

interface Watched {
  watchers: Set<Watcher>;
  loop: PeriodicTask;
  unwatch(): void;
}

/** Tells watchers when their ticket may have changed. One statement looks at all the watched tickets of a queue. */
export class TicketWatches {
  readonly #queues = new Map<string, Watched>();
  /** However many queues are watched, their reads leave the rest of the pool to other calls. */
  readonly #limit = pLimit(2);
  readonly #store: Store;
  readonly #readPosition: PositionReader;
  readonly #log: Log;

  constructor(store: Store, readPosition: PositionReader, log: Log) {
    this.#readPosition = readPosition;
    this.#store = store;
    this.#log = log;
  }

  /** Notifies once soon, and then after each change. Gives the function that stops watching. */
  watch(queue: string, insertionId: number, notify: () => void, { withPlace = false } = {}): () => void {
    const watcher = { insertionId, notify, withPlace };
    const watched = this.#queues.get(queue) ?? this.#start(queue);
    watched.watchers.add(watcher);
    watched.loop.wake();
    return () => {
      if (!watched.watchers.delete(watcher) || watched.watchers.size > 0) return;
      this.#queues.delete(queue);
      watched.unwatch();
      void watched.loop.stop();
    };
  }

  #start(queue: string): Watched {
    const watchers = new Set<Watcher>();
    const loop = runPeriodically("watch tickets", pollMs, this.#log, () => this.#look([...watchers]));
    const watched = { watchers, loop, unwatch: this.#store.notifier.watch(queue, loop.wake) };
    this.#queues.set(queue, watched);
    return watched;
  }

  async #look(watchers: Watcher[]): Promise<void> {
    if (watchers.length === 0) return;
    const started = performance.now();
    const ids = [...new Set(watchers.map((watcher) => watcher.insertionId))];
    const rows = await this.#limit(() => this.#store.db.run<{ id: number; mark: string }>(statement, [ids]));
    const marks = new Map(rows.map(({ id, mark }) => [id, mark]));
    const places = await Promise.all(
      watchers.map(({ withPlace, insertionId }) => (withPlace ? this.#readPosition(insertionId) : undefined)),
    );
    for (const [index, watcher] of watchers.entries()) {
      const place = places[index];
      const mark = `${marks.get(watcher.insertionId)} ${place?.position} ${place?.estimatedWaitMs === null}`;
      if (mark !== watcher.mark || this.#store.notifier.closing) watcher.notify();
      watcher.mark = mark;
    }
    // However busy the queue and however many watch, looking takes a fifth of the time at most.
    await sleep(Math.min(4 * (performance.now() - started), pollMs));
  }
}
