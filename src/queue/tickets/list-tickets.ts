import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { checkRange, type Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import type { TicketState } from "../../model/states.ts";
import { dependsOnTurns, listFairLine } from "../groups/list-fair-line.ts";
import { readQueue } from "../queues/read-queues.ts";
import { countTickets } from "../search/count-tickets.ts";
import { decodeCursor, encodeCursor } from "./cursors.ts";
import { checkFilter, type TicketFilter } from "./filter.ts";
import { findTickets, listingOf } from "./find-tickets.ts";
import { pageOf, type TicketPage } from "./page.ts";
import { readTickets } from "./read-tickets.ts";

export interface ListOptions {
  queue: string;
  state: TicketState;
  where?: Maybe<TicketFilter>;
  first: number;
  after?: Maybe<string>;
}

export async function listTickets(db: Database, options: ListOptions): Promise<TicketPage> {
  const { state, first, after } = options;
  const where = options.where ?? {};
  checkRange("first", first, 0, limits.listItems);
  checkFilter(where);

  const queue = await readQueue(db, options.queue);
  // Reading one ticket more than is asked for, or than fits, shows whether there is a next page.
  const { tickets: found, cursorOf } =
    queue && state === "WAITING" && dependsOnTurns(queue, where)
      ? await listFairLine(db, queue, where, first + 1, after)
      : await listByIndex(db, queue, options, first + 1);
  const count = async (): Promise<number | null> => (queue ? countTickets(db, [queue], where, state) : 0);
  return pageOf(found, options, cursorOf, count);
}

/** Reads by keyset pagination, so the thousandth page costs what the first does. */
async function listByIndex(
  db: Database,
  queue: Queue | undefined,
  options: ListOptions,
  count: number,
): Promise<Pick<TicketPage, "tickets" | "cursorOf">> {
  const { state, after } = options;
  const where = options.where ?? {};
  const listing = listingOf(state, where);
  const kind = `${state} ${options.queue}`;
  const afterKey = after == null ? undefined : decodeCursor(kind, after, listing.keyShape);
  const ids = queue && sql`array(${findTickets(queue, state, where, count, { afterKey })})`;
  return {
    tickets: ids ? await readTickets(db.kysely, ids) : [],
    cursorOf: (ticket) => encodeCursor(kind, listing.keyOf(ticket)),
  };
}
