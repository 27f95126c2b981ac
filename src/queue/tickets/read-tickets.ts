import { type Expression, sql } from "kysely";
import { Batcher } from "../../db/batcher.ts";
import type { Database } from "../../db/database.ts";
import { installedRef } from "../../db/functions.ts";
import type { TicketDetails } from "../../db/tables.ts";
import { limits } from "../../model/limits.ts";
import type { Ticket } from "../../model/ticket.ts";
import { insertionIdOf } from "../../model/ticket-id.ts";

export type StoredTicket = Ticket & TicketDetails;

/** Tickets in the order of their insertion ids here, up to the bytes that one answer may hold. */
export async function readTickets(
  db: Database,
  ids: number[] | Expression<unknown>,
  maxBytes: number,
  { countingFailures = true } = {},
): Promise<StoredTicket[]> {
  const query = sql<StoredTicket>`select *, group_name as "group" from ${installedRef("read_tickets")}(${ids}::bigint[], ${maxBytes}, ${countingFailures})`;
  return (await query.execute(db.kysely)).rows;
}

/**
 * The most that the answer to a repeated call may hold. Its payloads fitted in one answer the first time, when
 * failures did not count either, but its results may have grown since.
 */
const repeatBytes = 2 * limits.answerBytes;

/** The tickets that answer a repeated call, by insertion id. Those that do not fit are left out. */
export async function readRepeated(db: Database, ids: number[]): Promise<Map<number, StoredTicket>> {
  const tickets = await readTickets(db, [...new Set(ids)], repeatBytes, { countingFailures: false });
  return new Map(tickets.map((ticket) => [ticket.insertionId, ticket]));
}

export type TicketReader = (id: string) => Promise<StoredTicket | null>;

/** Reads by UUID. Concurrent reads share a statement that starts after they asked, so none is stale. */
export function ticketReader(db: Database): TicketReader {
  const batcher = new Batcher<string, StoredTicket | null | undefined>({
    weigh: () => 1 / limits.listItems,
    async send(_lane, ids) {
      // A thousand subscribers often ask for the same ticket.
      const wanted = [...new Set(ids.map(insertionIdOf))];
      const tickets = await readTickets(db, wanted, limits.answerBytes + 3 * limits.valueBytes);
      const cutShort = tickets.reduce((sum, ticket) => sum + ticket.bytes, 0) > limits.answerBytes;
      const found = new Map(tickets.map((ticket) => [ticket.insertionId, ticket]));
      return ids.map((id) => {
        const ticket = found.get(insertionIdOf(id));
        if (!ticket && cutShort) return undefined;
        return ticket?.id === id ? ticket : null;
      });
    },
  });

  // What did not fit in one statement's answer joins the next.
  return async (id) => {
    for (;;) {
      const ticket = await batcher.add("", id);
      if (ticket !== undefined) return ticket;
    }
  };
}
