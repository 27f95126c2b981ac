import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { checkRange } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import type { Instant } from "../../model/ticket.ts";
import { reasonOfOutcome } from "../tickets/filter.ts";

export interface FailureGroup {
  reason: string;
  count: number;
  lastAt: Instant;
}

/** A queue's dead letters by reason, the largest group first. It reads one narrow row for each dead letter. */
export async function readFailureGroups(db: Database, queue: Queue, first: number): Promise<FailureGroup[]> {
  checkRange("first", first, 0, limits.listItems);
  const { rows } = await sql<FailureGroup>`
    select ${reasonOfOutcome} collate "C" as reason, count(*), max(finished_at) as last_at from ticketq.outcomes o
    where queue_id = ${queue.id} and state = 'FAILED' and finished_at > '-infinity'
    group by 1 order by 2 desc, 1 limit ${first}`.execute(db.kysely);
  return rows;
}
