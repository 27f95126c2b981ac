import type { Database } from "../../db/database.ts";
import { installed } from "../../db/installed-functions.ts";
import { loader } from "../../db/loader.ts";
import { countName, type TicketCounts, type TicketState, zeroCounts } from "../../model/states.ts";

export interface Backlog {
  counts: TicketCounts;
  /** By band number; a band in which nothing waits is missing. */
  bands: Map<number, { waiting: number; oldestWaitMs: number | null }>;
  /** Whether any group may have waiting tickets. */
  hasGroups: boolean;
}

const statement = {
  name: "read_backlog",
  text: `
    select queue_id, state::text, band, tickets, case when state = 'WAITING' then (
      select greatest(0, round(date_part('epoch', clock_timestamp() - w.run_at) * 1000)) from ticketq.waiting w
      where (w.queue_id, w.band) = (c.queue_id, c.band) and w.run_at > '-infinity' order by w.run_at limit 1
    ) end as oldest_wait_ms, state = 'WAITING' and (
      exists (select from ticketq.group_totals where queue_id = c.queue_id offset 0)
      or exists (select from ${installed("pending_changes")}(c.queue_id) where groups is not null offset 0)
    ) as has_groups
    from (
      select queue_id, state, band, sum(tickets) as tickets from ${installed("counts")}
      where queue_id = any($1) group by 1, 2, 3 having sum(tickets) <> 0
    ) c`,
};

interface Row {
  queue_id: number;
  state: TicketState;
  band: number;
  tickets: number;
  oldest_wait_ms: number | null;
  has_groups: boolean;
}

function emptyBacklog(): Backlog {
  return { counts: zeroCounts(), bands: new Map(), hasGroups: false };
}

/** Reads a queue's exact counts and oldest waits. All the queues of one request share a statement. */
export function backlogReader(db: Database): (queueId: number) => Promise<Backlog> {
  return loader(async (queueIds: number[]) => {
    const backlogs = new Map<number, Backlog>();
    for (const row of await db.run<Row>(statement, [queueIds])) {
      const backlog = backlogs.get(row.queue_id) ?? emptyBacklog();
      backlogs.set(row.queue_id, backlog);
      backlog.counts[countName(row.state)] += row.tickets;
      backlog.hasGroups ||= row.has_groups;
      if (row.state === "WAITING")
        backlog.bands.set(row.band, { waiting: row.tickets, oldestWaitMs: row.oldest_wait_ms });
    }
    return { get: (id) => backlogs.get(id) ?? emptyBacklog() };
  });
}
