import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { installed } from "../../db/installed-functions.ts";
import { runPeriodically } from "../../db/periodic.ts";
import type { Log } from "../../model/log.ts";
import type { Place } from "../../model/ticket.ts";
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
    select insertion_id as id, concat_ws(' ', state, attempt, priority, run_at, lease_expires_at, md5(progress::text), (
      select string_agg(state || ' ' || tickets, ' ' order by state)
      from (select state, sum(tickets) as tickets from ticketq.child_counts where parent_id = w.id group by state) c
    )) as summary
    from unnest($1::bigint[]) w (id), lateral (select * from ${installed("ticket_rows")} where insertion_id = w.id offset 0) d`,
};

/** The estimated wait differs at every read, so it counts as a change only when it appears or disappears. */
export const describePlace = ({ position, ticketsAhead, estimatedWaitMs }: Place): string =>
  `${position} ${ticketsAhead} ${estimatedWaitMs === null}`;

export interface TicketWatch {
  insertionId: number;
  /**
   * If its place in line counts too, this gives the place that the watch has last read for itself. A place may change and
   * change back between two looks, so comparing the looks with each other could leave a watch at the one in between.
   */
  knownPlace?(): Place;
  notify(): void;
}

/** Notifies once soon, and then whenever the ticket may have changed. Gives the function that stops watching. */
export type WatchTicket = (queue: string, watch: TicketWatch) => () => void;

/** What a watch was last notified of, and when its place may next be read. */
interface Told {
  summary: string | undefined;
  restsUntil: number;
}

const slowPlaceMs = 100;

/** One statement looks at all the watched tickets of a queue. */
export function ticketWatcher({ db, notifier }: Store, readPosition: PositionReader, log: Log): WatchTicket {
  // However many queues are watched, their reads leave the rest of the pool to other calls.
  const limit = pLimit(2);

  function tell(watch: TicketWatch, told: Told, summary: string | undefined): void {
    if (told.summary === summary && !notifier.closing) return;
    told.summary = summary;
    watch.notify();
  }

  /** A place that is slow to work out is asked for less often, and holds up no other watch. */
  async function lookAtPlace(watch: TicketWatch, told: Told): Promise<void> {
    const started = performance.now();
    if (!watch.knownPlace || started < told.restsUntil) return;
    told.restsUntil = Number.POSITIVE_INFINITY;
    try {
      const place = await readPosition(watch.insertionId);
      if (describePlace(place) !== describePlace(watch.knownPlace())) watch.notify();
    } finally {
      const tookMs = performance.now() - started;
      told.restsUntil = tookMs > slowPlaceMs ? started + 5 * tookMs : 0;
    }
  }

  async function look(seen: Map<TicketWatch, Told>): Promise<void> {
    const watches = [...seen];
    if (watches.length === 0) return;
    const started = performance.now();
    const ids = [...new Set(watches.map(([watch]) => watch.insertionId))];
    const rows = await limit(() => db.run<{ id: number; summary: string }>(readSummaries, [ids]));
    const summaries = new Map(rows.map(({ id, summary }) => [id, summary]));
    for (const [watch, told] of watches) tell(watch, told, summaries.get(watch.insertionId));
    await Promise.race([
      Promise.all(watches.map(([watch, told]) => lookAtPlace(watch, told))),
      sleep(slowPlaceMs),
    ]);
    // However busy the queue and however many watch, looking takes a fifth of the time at most.
    await sleep(Math.min(4 * (performance.now() - started), pollMs));
  }

  const queues = new SharedWatchers(notifier, () => {
    const seen = new Map<TicketWatch, Told>();
    return { seen, ...runPeriodically("watch tickets", pollMs, log, () => look(seen)) };
  });

  return (queue, watch) => {
    const { watcher, leave } = queues.join(queue);
    watcher.seen.set(watch, { summary: "", restsUntil: 0 });
    watcher.wake();
    return () => {
      watcher.seen.delete(watch);
      leave();
    };
  };
}
