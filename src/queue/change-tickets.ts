import { type RawBuilder, type SqlBool, sql } from "kysely";
import { only } from "../db/database.ts";
import { despiteLocks } from "../db/errors.ts";
import { installedRef } from "../db/functions.ts";
import { checkPriority, checkRange, type Maybe } from "../model/checks.ts";
import { badInput } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import { finishedStates, type TicketState, ticketStates, unfinishedStates } from "../model/ticket.ts";
import { checkFilter, findTickets, findTicketsById, type TicketFilter } from "./find-tickets.ts";
import { readQueue } from "./read-queues.ts";
import type { Store } from "./store.ts";

export interface Selection {
  queue: string;
  state?: Maybe<TicketState>;
  where?: Maybe<TicketFilter>;
  limit: number;
}

export interface BulkResult {
  count: number;
  more: boolean;
}

/** An operator's change: a database function of (queue, ids, states, …extra). */
export interface Change {
  function: string;
  appliesTo: readonly TicketState[];
  extra?: unknown[];
  /** Leaves out bodies (as `t`) that it would not change, which would otherwise fill every call's limit. */
  only?: RawBuilder<SqlBool>;
}

export const cancel: Change = { function: "cancel_tickets", appliesTo: unfinishedStates };

export const purge: Change = { function: "purge_tickets", appliesTo: ticketStates };

export const requeue: Change = {
  function: "requeue_tickets",
  appliesTo: finishedStates,
  only: sql`(t.key is null or not exists (select from ticketq.keys k where (k.queue_id, k.key) = (t.queue_id, t.key)))`,
};

export function reprioritize(priority: number): Change {
  checkPriority("priority", priority);
  return {
    function: "reprioritize_tickets",
    appliesTo: unfinishedStates,
    extra: [priority],
    only: sql`t.priority <> ${priority}`,
  };
}

/** Finds the tickets without locking anything, and then changes those that still qualify. */
export async function changeTickets(
  { db, signals }: Store,
  change: Change,
  selection: Selection,
): Promise<BulkResult> {
  const { state, limit } = selection;
  const where = selection.where ?? {};
  checkRange("limit", limit, 1, limits.listItems);
  checkFilter(where);
  if (state == null && where.ids == null) throw badInput("state", "or where.ids must be given");

  const queue = await readQueue(db, selection.queue, "queue");
  const states = change.appliesTo.filter((candidate) => state == null || candidate === state);
  if (!queue || states.length === 0) return { count: 0, more: false };

  const search =
    state == null
      ? findTicketsById(queue, states, where, limit + 1, change.only)
      : findTickets(queue, state, where, limit + 1, { only: change.only });
  const { rows } = await search.execute(db.kysely);
  const ids = rows.slice(0, limit).map((row) => row.ticketId);
  if (ids.length === 0) return { count: 0, more: false };

  const call = sql`${installedRef(change.function)}(${sql.join([queue.name, ids, states, ...(change.extra ?? [])])})`;
  const changed = await despiteLocks(() =>
    sql<{ count: number }>`select ${call} as count`.execute(db.kysely),
  );
  signals.changed(queue.name);
  return { count: only(changed.rows).count, more: rows.length > limit };
}
