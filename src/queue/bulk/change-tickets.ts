import { sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import type { TicketState } from "../../model/states.ts";
import { insertionIdOf } from "../../model/ticket-id.ts";
import type { Store } from "../dispatch/store.ts";
import { readQueue } from "../queues/read-queues.ts";
import { checkFilter, type TicketFilter, uuidOfBody } from "../tickets/filter.ts";
import { findTickets, findTicketsById } from "../tickets/find-tickets.ts";
import type { Change, SkipReason } from "./changes.ts";

export interface Selection {
  queue: string;
  state?: Maybe<TicketState>;
  where?: Maybe<TicketFilter>;
  limit: number;
}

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
  { db, notifier, propagator }: Store,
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
  if (changed.count > 0) {
    notifier.changed(selection.queue);
    await propagator.finishCascades();
  }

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
