import { type RawBuilder, type SqlBool, sql } from "kysely";
import { installed } from "../../db/installed-functions.ts";
import type { Queue } from "../../model/queue.ts";
import { isFinished, states, type TicketState } from "../../model/states.ts";
import type { Instant } from "../../model/ticket.ts";
import { isWhole } from "./cursors.ts";
import { bandOf, bodyConditions, type TicketFilter } from "./filter.ts";
import { anyAtFront } from "./front.ts";
import type { StoredTicket } from "./read-tickets.ts";

/** Where the tickets of a state are (as `s`), and the order in which they are listed. */
interface Listing {
  table: string;
  /** Also repeats the clause that the table's listing index asks for. */
  scope: RawBuilder<SqlBool>;
  order: RawBuilder<unknown>;
  keyOf(ticket: StoredTicket): number[];
  keyShape: ((value: number) => boolean)[];
  after(key: number[]): RawBuilder<SqlBool>;
}

const isInstant = (value: number): boolean => isWhole(value) && value < 1e15;

function byTime(
  table: string,
  column: string,
  direction: "asc" | "desc",
  instantOf: (ticket: StoredTicket) => Instant | null,
): Listing {
  const time = sql.ref(`s.${column}`);
  const past = sql.raw(direction === "asc" ? ">" : "<");
  return {
    table,
    scope: sql`${time} > '-infinity'`,
    order: sql`${time} ${sql.raw(direction)}, s.ticket_id ${sql.raw(direction)}`,
    keyOf: (ticket) => [instantOf(ticket) ?? 0, ticket.insertionId],
    keyShape: [isInstant, isWhole],
    after: ([at = 0, id]) => sql`(${time}, s.ticket_id) ${past} (${new Date(at)}, ${id})`,
  };
}

export function listingOf(state: TicketState, where: TicketFilter): Listing {
  const { table } = states[state];
  switch (table) {
    case "waiting": {
      // The index of one group's tickets is on this expression.
      const id = sql.raw(where.group == null ? "s.ticket_id" : "s.ticket_id + 0");
      return {
        table,
        scope: sql`true`,
        order: sql`s.band, s.rank, ${id}`,
        keyOf: (ticket) => [ticket.bandNumber, ticket.rank, ticket.insertionId],
        keyShape: [(band) => isWhole(band) && band < 1000, (rank) => !Number.isNaN(rank), isWhole],
        after: (key) => sql`(s.band, s.rank, ${id}) > (${sql.join(key)})`,
      };
    }
    case "scheduled":
      return byTime(table, "run_at", "asc", (ticket) => ticket.runAt);
    case "blocked":
      return {
        table,
        scope: sql`s.run_at > '-infinity'`,
        order: sql`s.ticket_id + 0`,
        keyOf: (ticket) => [ticket.insertionId],
        keyShape: [isWhole],
        after: ([id]) => sql`s.ticket_id + 0 > ${id}`,
      };
    case "leases":
      // They are not listed by expiry, since an extension would move a ticket past a reader's cursor.
      return {
        table,
        scope: sql`s.expires_at > '-infinity'`,
        order: sql`s.ticket_id`,
        keyOf: (ticket) => [ticket.insertionId],
        keyShape: [isWhole],
        after: ([id]) => sql`s.ticket_id > ${id}`,
      };
    case "outcomes": {
      const finished = byTime(table, "finished_at", "desc", (ticket) => ticket.finishedAt);
      const before =
        where.finishedBefore == null ? sql`` : sql`and s.finished_at < ${new Date(where.finishedBefore)}`;
      return { ...finished, scope: sql`s.state = ${state} and ${finished.scope} ${before}` };
    }
  }
}

/** A query for the insertion ids of the first matching tickets, in their listing's order. */
export function findTickets(
  queue: Queue,
  state: TicketState,
  where: TicketFilter,
  limit: number,
  { afterKey, only }: { afterKey?: number[] | undefined; only?: RawBuilder<SqlBool> | undefined },
): RawBuilder<{ ticketId: number }> {
  const listing = listingOf(state, where);
  const conditions = [sql`s.queue_id = ${queue.id}`, listing.scope];
  if (afterKey) conditions.push(listing.after(afterKey));

  // These conditions are repeated on the columns of `waiting`, so that its indexes can narrow the search.
  const inLine = state === "WAITING";
  if (inLine && where.group != null) conditions.push(sql`s.group_name = ${where.group}`);
  if (inLine && where.groups != null) conditions.push(sql`s.group_name = any(${where.groups})`);
  if (inLine && where.priority != null && (queue.ordering === "PRIORITY" || queue.ordering === "FAIR")) {
    conditions.push(
      sql`s.rank between (select case when ${anyAtFront(queue)} then '-infinity' else ${where.priority}::float8 end) and ${where.priority}
        and s.band = ${bandOf.expression({ bands: JSON.stringify(queue.bands), priority: where.priority })}`,
    );
  }
  if (inLine && where.band != null)
    conditions.push(sql`s.band = ${queue.bands.findIndex(({ name }) => name === where.band)}`);

  const rest = isFinished(state) ? { ...where, finishedBefore: null } : where;
  const body = bodyConditions(inLine ? { ...rest, group: null, groups: null, band: null } : rest);
  if (only) body.push(only);
  if (where.tag != null)
    body.push(sql`t.id in (select ticket_id from ticketq.ticket_tags where tag = ${where.tag})`);
  const link = inLine ? sql`(t.id, t.band, t.rank) = (s.ticket_id, s.band, s.rank)` : sql`t.id = s.ticket_id`;
  const table = sql.id("ticketq", listing.table);
  const inBody = sql.join([sql`t.queue_id = ${queue.id}`, ...body], sql` and `);
  // Ids and keys name few tickets, so the search starts from those, whatever the statistics say.
  const source =
    where.ids != null || where.key != null
      ? sql`(select * from ticketq.tickets t where ${inBody} offset 0) t
          cross join lateral (select * from ${table} s where s.queue_id = t.queue_id and ${link} offset 0) s`
      : sql`${table} s ${body.length > 0 ? sql`join ticketq.tickets t on ${link} and ${inBody}` : sql``}`;
  // A limit that the planner can see, above its estimate of the rows, makes it read and sort them all.
  return sql`
    select s.ticket_id from ${source} where ${sql.join(conditions, sql` and `)}
    order by ${listing.order} limit (select ${limit}::integer)`;
}

export interface NamedTicket<Reason> {
  ticketId: number;
  id: string;
  state: TicketState;
  whyNot: Reason | null;
}

/** A query for the tickets, in any state, that match a filter with ids, and a further value of each. */
export function findTicketsById<Reason>(
  queue: Queue,
  where: TicketFilter,
  whyNot: RawBuilder<Reason | null> = sql`null`,
): RawBuilder<NamedTicket<Reason>> {
  return sql`
    select t.id as ticket_id, d.id, d.state, ${whyNot} as why_not from ticketq.tickets t
    cross join lateral (select id, state from ${sql.raw(installed("ticket_rows"))} where insertion_id = t.id offset 0) d
    where t.queue_id = ${queue.id} and ${sql.join(bodyConditions(where), sql` and `)}
    order by t.id`;
}
