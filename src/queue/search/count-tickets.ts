import { sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { installed } from "../../db/installed-functions.ts";
import type { Queue } from "../../model/queue.ts";
import { type TicketState, ticketStates } from "../../model/states.ts";
import { bodyConditions, type TicketFilter } from "../tickets/filter.ts";
import { bodiesOf, fewCandidates, inScan, inStates, scan } from "./scan.ts";

/** How many tickets of these queues match, in one state or in any. Null if that cannot be told in a search's time. */
export async function countTickets(
  db: Database,
  queues: Queue[],
  where: TicketFilter,
  state?: TicketState,
): Promise<number | null> {
  const states = state ? [state] : ticketStates;
  if (bodyConditions(where).length === 0) {
    const total = sql<{ count: number }>`
      select coalesce(sum(tickets), 0)::bigint as count from ${sql.raw(installed("counts"))}
      where queue_id = any(${queues.map((queue) => queue.id)}) and state = any(${states})`;
    return onlyRow((await total.execute(db.kysely)).rows).count;
  }

  return inScan(db, async (trx) => {
    const few = await fewCandidates(trx, queues, where, state);
    const isInState = sql<boolean>`(select state from ${sql.raw(installed("ticket_rows"))} where insertion_id = t.id) = ${state}`;
    const candidates = few ?? inStates(queues, where.failureReason != null && !state ? ["FAILED"] : states);
    // Postgres reads a WITH query only as far as it must, so the first late row ends the scan.
    const { rows } = await sql<{ count: number | null }>`
      with tried as materialized (${scan(bodiesOf(candidates), queues, where, few && state && isInState)})
      select case when not exists (select from tried where late) then (select count(*) from tried) end as count`.execute(
      trx,
    );
    return onlyRow(rows).count;
  });
}
