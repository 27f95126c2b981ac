import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { installed } from "../../db/installed-functions.ts";
import { runPeriodically } from "../../db/periodic.ts";
import type { Log } from "../../model/log.ts";
import type { Store } from "../dispatch/store.ts";
import { pollMs } from "../waiting/notifier.ts";
import { SharedWatchers } from "../waiting/shared-watchers.ts";
import type { PositionReader } from "./read-positions.ts";

/**
 * Sums up, in a few bytes, everything about a ticket that its watchers are told of. A deleted ticket has no row.
 * The times are included so that a change which was undone between two looks still shows.
 */
const readSummaries = {
  name: "read_summaries",
  text: `
    select insertion_id as id, concat_ws(' ', state, attempt, priority, run_at, lease_expires_at, md5(progress::text)) as summary
    from unnest($1::bigint[]) w (id), lateral (select * from ${installed("ticket_rows")} where insertion_id = w.id offset 0) d`,
};

export interface TicketWatch {
  insertionId: number;
  /** Whether a change in its place in line counts too. */
  withPosition: boolean;
  notify(): void;
}

/** Notifies once soon, and then whenever the ticket may have changed. Gives the function that stops watching. */
export type WatchTicket = (queue: string, watch: TicketWatch) => () => void;

/** One statement looks at all the watched tickets of a queue. */
export function ticketWatcher({ db, notifier }: Store, readPosition: PositionReader, log: Log): WatchTicket {
  // However many queues are watched, their reads leave the rest of the pool to other calls.
  const limit = pLimit(2);

  /** `seen` holds each watch with the summary that it was last notified of. */
  async function look(seen: Map<TicketWatch, string>): Promise<void> {
    const watches = [...seen.keys()];
    if (watches.length === 0) return;
    const started = performance.now();
    const ids = [...new Set(watches.map((watch) => watch.insertionId))];
    const rows = await limit(() => db.run<{ id: number; summary: string }>(readSummaries, [ids]));
    const summaries = new Map(rows.map(({ id, summary }) => [id, summary]));
    const places = await Promise.all(
      watches.map(({ withPosition, insertionId }) => (withPosition ? readPosition(insertionId) : undefined)),
    );
    for (const [index, watch] of watches.entries()) {
      const place = places[index];
      const summary = `${summaries.get(watch.insertionId)} ${place?.position} ${place?.estimatedWaitMs === null}`;
      if (!seen.has(watch) || (summary === seen.get(watch) && !notifier.closing)) continue;
      seen.set(watch, summary);
      watch.notify();
    }
    // However busy the queue and however many watch, looking takes a fifth of the time at most.
    await sleep(Math.min(4 * (performance.now() - started), pollMs));
  }

  const queues = new SharedWatchers(notifier, () => {
    const seen = new Map<TicketWatch, string>();
    return { seen, ...runPeriodically("watch tickets", pollMs, log, () => look(seen)) };
  });

  return (queue, watch) => {
    const { watcher, leave } = queues.join(queue);
    watcher.seen.set(watch, "");
    watcher.wake();
    return () => {
      watcher.seen.delete(watch);
      leave();
    };
  };
}
