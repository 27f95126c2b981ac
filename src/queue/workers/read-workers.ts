import { sql } from "kysely";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import type { Instant } from "../../model/ticket.ts";
import type { Store } from "../dispatch/store.ts";

export interface Worker {
  name: string;
  claimed: number;
  lastSeenAt: Instant;
}

/** The named workers that hold tickets of a queue, or have asked for some in the last minute, by name. */
export async function readWorkers({ db, seenWorkers }: Store, queue: Queue): Promise<Worker[]> {
  await seenWorkers.store();
  // A lease does not say when it was last renewed, but its end and its length nearly always do.
  const { rows } = await sql<Worker>`
    select name, sum(claimed) as claimed, date_bin('1 millisecond', least(now(), max(seen_at)), 'epoch') as last_seen_at from (
      select name, 0 as claimed, last_seen_at as seen_at from ticketq.workers
      where queue = ${queue.name} and last_seen_at > now() - interval '1 minute'
      union all
      select worker, 1, greatest(started_at, expires_at - lease_ms * interval '1 millisecond') from ticketq.leases
      where queue_id = ${queue.id} and expires_at > '-infinity' and worker is not null
    ) signs
    group by name order by name limit ${limits.listItems}`.execute(db.kysely);
  return rows;
}
