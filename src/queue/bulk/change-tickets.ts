import { type RawBuilder, sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { column, defineFunction, type FunctionCall } from "../../db/define-function.ts";
import { enumArray, idArray, integer, text } from "../../db/sql-types.ts";
import { checkPriority, checkRange, type Maybe } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import { finishedStates, type TicketState, ticketStates, unfinishedStates } from "../../model/states.ts";
import { insertionIdOf } from "../../model/ticket-id.ts";
import type { Store } from "../dispatch/store.ts";
import { readQueue } from "../queues/read-queues.ts";
import {
  checkFilter,
  findTickets,
  findTicketsById,
  type TicketFilter,
  uuidOfBody,
} from "../tickets/find-tickets.ts";

export interface Selection {
  queue: string;
  state?: Maybe<TicketState>;
  where?: Maybe<TicketFilter>;
  limit: number;
}

export type SkipReason = "NOT_FOUND" | "WRONG_STATE" | "KEY_IN_USE" | "UNCHANGED" | "EXPIRED";

export interface SkippedTicket {
  id: string;
  reason: SkipReason;
  state: TicketState | null;
}

export interface BulkResult {
  count: number;
  more: boolean;
  skippedCount: number;
  skipped: SkippedTicket[];
}

/** What ticketq.bulk_result gives. */
interface Changed {
  count: number;
  left: { insertionId: number; id: string | null; state: TicketState | null }[];
}

const bulkArguments = { queue: text, ids: idArray, states: enumArray };
const bulkColumns = { value: column<Changed>() };
const reprioritizeTickets = defineFunction(
  "reprioritize_tickets",
  { ...bulkArguments, newPriority: integer },
  bulkColumns,
);

/** An operator's change to many tickets. */
export interface Change {
  /** Changes those of the tickets that are still in one of the states. */
  apply(tickets: { queue: string; ids: number[]; states: TicketState[] }): FunctionCall<typeof bulkColumns>;
  appliesTo: readonly TicketState[];
  /**
   * An expression on `tickets` (as `t`) for why it would not change a ticket, or null if it would. Such tickets are
   * left out, since they would otherwise fill every call's limit.
   */
  whyNot?: RawBuilder<SkipReason | null>;
  /** The reason for a ticket that passed that test, and yet was not changed. */
  otherwise?: SkipReason;
}

export const cancel: Change = {
  apply: defineFunction("cancel_tickets", bulkArguments, bulkColumns),
  appliesTo: unfinishedStates,
};

export const purge: Change = {
  apply: defineFunction("purge_tickets", bulkArguments, bulkColumns),
  appliesTo: ticketStates,
};

export const requeue: Change = {
  apply: defineFunction("requeue_tickets", bulkArguments, bulkColumns),
  appliesTo: finishedStates,
  whyNot: sql`case when t.expires_at <= now() then 'EXPIRED'
    when t.key is not null and exists (select from ticketq.keys k where (k.queue_id, k.key) = (t.queue_id, t.key) offset 0) then 'KEY_IN_USE' end`,
  otherwise: "KEY_IN_USE",
};

export function reprioritize(priority: number): Change {
  checkPriority("priority", priority);
  return {
    apply: (tickets) => reprioritizeTickets({ ...tickets, newPriority: priority }),
    appliesTo: unfinishedStates,
    whyNot: sql`case when t.priority = ${priority} then 'UNCHANGED' end`,
    otherwise: "UNCHANGED",
  };
}

const skippedListed = 100;

/** A ticket that is not changed. Its state is null if the selection has no such ticket. */
type Left = Pick<SkippedTicket, "id" | "state"> & { whyNot?: SkipReason | null | undefined };

interface Found {
  /** The insertion ids to change, with one over the limit if there are more. */
  candidates: number[];
  /** The first of those that do not qualify, and how many there are in all. */
  left: Left[];
  leftCount: number;
}

const nothing: Found = { candidates: [], left: [], leftCount: 0 };

/**
 * Finds the tickets without locking anything, and then changes those that still qualify. Only its last statement
 * changes anything, so the whole may run again after a lock conflict.
 */
export async function changeTickets(
  { db, notifier }: Store,
  change: Change,
  selection: Selection,
): Promise<BulkResult> {
  const { state, limit } = selection;
  const where = selection.where ?? {};
  checkRange("limit", limit, 1, limits.listItems);
  checkFilter(where);
  if (state == null && where.ids == null)
    throw badInput("state", "or where.ids must be given", "MISSING_FILTER");

  const queue = await readQueue(db, selection.queue);
  const states = change.appliesTo.filter((candidate) => state == null || candidate === state);
  const named = where.ids?.map((id) => id.toLowerCase());
  let found = nothing;
  if (named) found = await findNamed(db, queue, change, states, named, where);
  else if (queue && state) found = await findMatching(db, queue, change, state, where, limit);

  const ids = found.candidates.slice(0, limit);
  const changed =
    ids.length > 0
      ? onlyRow(await db.call(change.apply({ queue: selection.queue, ids, states }))).value
      : { count: 0, left: [] };
  if (changed.count > 0) notifier.changed(selection.queue);

  // These moved on after they were found. One that was deleted is reported only if the caller named it.
  const namedIds = new Map(changed.left.length > 0 ? named?.map((id) => [insertionIdOf(id), id]) : []);
  const overtaken = changed.left.flatMap(({ insertionId, id, state }) => {
    const known = id ?? namedIds.get(insertionId);
    return known ? [{ id: known, state }] : [];
  });
  const reasonFor = ({ state, whyNot }: Left): SkipReason => {
    if (state === null) return "NOT_FOUND";
    return (states.includes(state) && (whyNot ?? change.otherwise)) || "WRONG_STATE";
  };
  return {
    count: changed.count,
    more: found.candidates.length > limit,
    skippedCount: found.leftCount + overtaken.length,
    skipped: [...found.left, ...overtaken]
      .slice(0, skippedListed)
      .map((left) => ({ id: left.id, state: left.state, reason: reasonFor(left) })),
  };
}

async function findNamed(
  db: Database,
  queue: Queue | undefined,
  change: Change,
  states: TicketState[],
  named: string[],
  where: TicketFilter,
): Promise<Found> {
  const rows = queue ? (await findTicketsById(queue, where, change.whyNot).execute(db.kysely)).rows : [];
  const qualifying = new Set(rows.filter((row) => row.whyNot === null && states.includes(row.state)));
  const byId = new Map(rows.map((row) => [row.id, row]));
  const left = [...new Set(named)].flatMap((id) => {
    const row = byId.get(id);
    return row && qualifying.has(row) ? [] : [{ id, state: row?.state ?? null, whyNot: row?.whyNot }];
  });
  return { candidates: [...qualifying].map((row) => row.ticketId), left, leftCount: left.length };
}

async function findMatching(
  db: Database,
  queue: Queue,
  change: Change,
  state: TicketState,
  where: TicketFilter,
  limit: number,
): Promise<Found> {
  const { whyNot } = change;
  const applies = change.appliesTo.includes(state);
  const search = findTickets(queue, state, where, limit + 1, { only: whyNot && sql`${whyNot} is null` });
  const candidates = applies ? (await search.execute(db.kysely)).rows.map((row) => row.ticketId) : [];
  // Tickets that are skipped would match again in every call, so only the last call of a series counts them.
  if (candidates.length > limit || (applies && !whyNot)) return { ...nothing, candidates };

  const leftOut = findTickets(queue, state, where, limits.maxInt, {
    only: applies ? sql`${whyNot} is not null` : undefined,
  });
  const { rows } = await sql<{ count: number; left: Omit<Left, "state">[] }>`
    with left_out as materialized (${leftOut})
    select (select count(*) from left_out), to_json(array(
      select (select json_build_object('id', ${uuidOfBody}, 'whyNot', ${whyNot ?? sql`null`}) from ticketq.tickets t where id = ticket_id)
      from left_out limit ${skippedListed})) as "left"`.execute(db.kysely);
  const { count, left } = onlyRow(rows);
  return { candidates, left: left.map((ticket) => ({ ...ticket, state })), leftCount: count };
}
