import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { inSnapshot, type Trx } from "../../db/transaction.ts";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import { type TicketState, ticketStates } from "../../model/states.ts";
import { insertionIdOf } from "../../model/ticket-id.ts";
import { bodyConditions, reasonOfOutcome, type TicketFilter } from "../tickets/filter.ts";
import { listingOf } from "../tickets/find-tickets.ts";

// What searching and counting have in common. Both try a filter on one candidate after another, until their time is up.

/** A query for insertion ids, as `id`, among which are all that match. */
export type Candidates = RawBuilder<unknown>;

/** Up to this many candidates take a small part of a search's time to read and sort. */
const few = 50_000;

/** Runs reads that take no lock and use only indexes, so that they can stop early whatever the statistics say. */
export function inScan<T>(db: Database, read: (trx: Trx) => Promise<T>): Promise<T> {
  return inSnapshot(db, async (trx) => {
    await sql`select set_config(name, 'off', true) from unnest('{enable_seqscan, enable_bitmapscan, jit}'::text[]) name`.execute(
      trx,
    );
    return read(trx);
  });
}

const idsOf = (queues: Queue[]): number[] => queues.map((queue) => queue.id);

export const withTag = (tag: string): Candidates =>
  sql`select ticket_id as id from ticketq.ticket_tags where tag = ${tag}`;

export const withReason = (queues: Queue[], reason: string): Candidates => sql`
  select ticket_id as id from ticketq.outcomes o
  where queue_id = any(${idsOf(queues)}) and state = 'FAILED' and finished_at > '-infinity' and ${reasonOfOutcome} = ${reason}`;

export function inStates(queues: Queue[], states: readonly TicketState[]): Candidates {
  const parts = states.map((state) => {
    const { table, scope } = listingOf(state, {});
    return sql`select ticket_id as id from ${sql.id("ticketq", table)} s where queue_id = any(${idsOf(queues)}) and ${scope}`;
  });
  return sql.join(parts, sql` union all `);
}

/** The first of the indexes that fit a filter in which it leaves only few candidates, if there is one. */
export async function fewCandidates(
  trx: Trx,
  queues: Queue[],
  { ids, tag, key, group, groups, failureReason }: TicketFilter,
  state?: TicketState,
): Promise<Candidates | undefined> {
  if (ids) return sql`select distinct unnest(${ids.map(insertionIdOf)}::bigint[]) as id`;
  const inQueues = sql`select id from ticketq.tickets where queue_id = any(${idsOf(queues)})`;
  const wantedGroups = group == null ? groups : [group];
  for (const candidates of [
    tag != null && withTag(tag),
    key != null && sql`${inQueues} and key = ${key}`,
    wantedGroups && sql`${inQueues} and group_name = any(${wantedGroups})`,
    failureReason != null && withReason(queues, failureReason),
    inStates(queues, state ? [state] : ticketStates),
  ]) {
    if (
      candidates &&
      (await sql`select from (${candidates}) c offset ${few} limit 1`.execute(trx)).rows.length === 0
    )
      return candidates;
  }
  return undefined;
}

export const bodiesOf = (candidates: Candidates): RawBuilder<unknown> =>
  sql`select t.* from (${candidates} offset 0) c cross join lateral (select * from ticketq.tickets where id = c.id offset 0) t`;

/**
 * A query for the `id` of each of these tickets that matches, with `late` false. Once the time is up it gives every
 * further ticket untried, with `late` true, so a reader can stop there.
 */
export function scan(
  bodies: RawBuilder<unknown>,
  queues: Queue[],
  where: TicketFilter,
  also: RawBuilder<SqlBool> = sql`true`,
): RawBuilder<{ id: number; late: boolean }> {
  const matches = sql.join(
    [sql`t.queue_id = any(${idsOf(queues)})`, ...bodyConditions(where), also],
    sql` and `,
  );
  return sql`
    select id, late from (
      select id, case
        when clock_timestamp() > (select statement_timestamp() + ${limits.searchMs} * interval '1 millisecond') then true
        when ${matches} then false
      end as late
      from (${bodies} offset 0) t offset 0
    ) tried where late is not null`;
}
