import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { covers, type Grant } from "../../model/access.ts";
import { checkIdentifier, checkRange, type Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import { readQueue, readQueues } from "../queues/read-queues.ts";
import { decodeCursor, encodeCursor, isWhole } from "../tickets/cursors.ts";
import { checkFilter, filterFor, type TicketFilter } from "../tickets/filter.ts";
import { pageOf, type TicketPage } from "../tickets/page.ts";
import { readTickets } from "../tickets/read-tickets.ts";
import { countTickets } from "./count-tickets.ts";
import { bodiesOf, fewCandidates, inScan, scan, withTag } from "./scan.ts";

export interface SearchOptions {
  queue?: Maybe<string>;
  where: TicketFilter;
  first: number;
  after?: Maybe<string>;
}

const cursorAt = (insertionId: number): string => encodeCursor("search", [insertionId]);

/** Finds tickets in any state, newest first. If its time runs out, the page ends where the search has got to. */
export async function searchTickets(db: Database, grant: Grant, options: SearchOptions): Promise<TicketPage> {
  const { queue, first, after } = options;
  checkIdentifier("queue", queue);
  checkRange("first", first, 0, limits.listItems);
  checkFilter(options.where);
  const where = filterFor(grant, options.where);
  const [before = Number.MAX_SAFE_INTEGER] = after == null ? [] : decodeCursor("search", after, [isWhole]);
  const named = queue == null ? await readQueues(db) : [await readQueue(db, queue)];
  const queues = named.flatMap((each) => (each && covers(grant, each.name) ? each : []));

  return inScan(db, async (trx) => {
    // Tags and ids are indexed in order, so those can be walked however many there are.
    const candidates =
      where.tag != null && !where.ids ? withTag(where.tag) : await fewCandidates(trx, queues, where);
    const newestFirst = sql`select * from (${candidates ?? sql`table ticketq.tickets`}) c where id < ${before} order by id desc`;
    const bodies = candidates ? bodiesOf(newestFirst) : newestFirst;
    const { rows } = await sql<{
      id: number;
      late: boolean;
    }>`${scan(bodies, queues, where)} limit ${first + 1}`.execute(trx);

    const untried = rows.find((row) => row.late);
    const matches = rows.filter((row) => !row.late && row.id > (untried?.id ?? 0)).map((row) => row.id);
    const count = (): Promise<number | null> => countTickets(db, queues, where);
    const page = pageOf(
      await readTickets(trx, matches),
      options,
      (ticket) => cursorAt(ticket.insertionId),
      count,
    );
    return untried && !page.hasNextPage
      ? { ...page, hasNextPage: true, resumeAt: cursorAt(untried.id + 1) }
      : page;
  });
}
