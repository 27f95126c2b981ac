import { type Expression, sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { defineFunction } from "../../db/define-function.ts";
import { idArray, integer, textArray } from "../../db/sql-types.ts";
import { inSnapshot, type Trx } from "../../db/transaction.ts";
import type { Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import { decodeCursor, encodeCursor, isWhole } from "../tickets/cursors.ts";
import { bodyConditions, type TicketFilter } from "../tickets/filter.ts";
import { findTickets } from "../tickets/find-tickets.ts";
import { anyAtFront } from "../tickets/front.ts";
import { readTickets, type StoredTicket } from "../tickets/read-tickets.ts";
import { refreshGroups } from "./refresh-groups.ts";

/** A place in the line of a FAIR queue. Its rank is a priority, unless the ticket was moved to the front. */
type Key = [band: number, rank: number, turn: number, insertionId: number];

const keyShape = [(band: number) => isWhole(band) && band < 1000, Number.isFinite, Number.isFinite, isWhole];
const lowestRank = -Number.MAX_VALUE;
const startOf = (band: number, rank: number = lowestRank): Key => [band, rank, -1, 0];

/** With a filter, this many tickets are looked at for each that is wanted, before the rest are searched another way. */
const stretchPerMatch = 8;

const fairLine = defineFunction(
  "fair_line",
  {
    queue: integer,
    bandNumber: integer,
    wanted: integer,
    onlyGroups: textArray,
    afterRank: integer,
    afterTurn: integer,
    afterId: integer,
    onlyIds: idArray,
  },
  {},
);

/** Whether the order of the waiting tickets that match is decided by turns. Those of one group are in index order. */
export function dependsOnTurns({ ordering }: Queue, { group, key, ids }: TicketFilter): boolean {
  return ordering === "FAIR" && group == null && key == null && (ids == null || ids.length > 1);
}

/** Lists the waiting tickets of a FAIR queue. Their order is not stored, so a page costs more the further back it is. */
export async function listFairLine(
  db: Database,
  queue: Queue,
  where: TicketFilter,
  count: number,
  after: Maybe<string>,
): Promise<{ tickets: StoredTicket[]; cursorOf(ticket: StoredTicket): string }> {
  const kind = `FAIR ${queue.name}`;
  const afterKey = after == null ? startOf(0) : (decodeCursor(kind, after, keyShape) as Key);
  await refreshGroups(db, queue.name);
  return inSnapshot(db, async (trx) => {
    const keys = new Map((await findKeys(trx, queue, where, count, afterKey)).map((key) => [key[3], key]));
    return {
      tickets: await readTickets(trx, [...keys.keys()]),
      cursorOf: (ticket) => encodeCursor(kind, keys.get(ticket.insertionId) ?? afterKey),
    };
  });
}

async function findKeys(
  trx: Trx,
  queue: Queue,
  where: TicketFilter,
  count: number,
  afterKey: Key,
): Promise<Key[]> {
  const isFiltered = bodyConditions(where).length > 0;
  const priority = where.priority ?? undefined;
  const firstRank = priority === undefined || (await hasTicketsAtFront(trx, queue)) ? lowestRank : priority;
  const keys: Key[] = [];

  for (let band = afterKey[0]; band < Math.max(1, queue.bands.length) && keys.length < count; band++) {
    if (where.band != null && queue.bands[band]?.name !== where.band) continue;
    const resumes = band === afterKey[0] && afterKey[1] >= firstRank;
    const from = resumes ? afterKey : startOf(band, firstRank);
    const wanted = count - keys.length;
    const { matches, last } = await readStretch(trx, queue, where, {
      from,
      wanted,
      length: isFiltered ? stretchPerMatch * wanted : wanted,
    });
    keys.push(...matches);
    if (!last || keys.length === count || last[1] > (priority ?? limits.maxPriority)) continue;

    // Few tickets match, so it is quicker to find those first, and to work out the turns of their groups alone.
    const onlyIds = sql`array(select ticket_id from (${findTickets(queue, "WAITING", where, limits.maxInt, {})}) found order by 1)`;
    const rest = count - keys.length;
    keys.push(
      ...(await readStretch(trx, queue, where, { from: last, wanted: rest, length: rest, onlyIds })).matches,
    );
  }
  return keys;
}

async function hasTicketsAtFront(trx: Trx, queue: Queue): Promise<boolean> {
  return (await sql`select where ${anyAtFront(queue)}`.execute(trx)).rows.length > 0;
}

interface StretchOptions {
  from: Key;
  /** How much of the line to work out, and how many of the tickets in it that match to give. */
  length: number;
  wanted: number;
  onlyIds?: Expression<unknown>;
}

interface Stretch {
  matches: Key[];
  /** Null if the band ends within the stretch. */
  last: Key | null;
}

async function readStretch(
  trx: Trx,
  queue: Queue,
  where: TicketFilter,
  { from, length, wanted, onlyIds }: StretchOptions,
): Promise<Stretch> {
  const [bandNumber, afterRank, afterTurn, afterId] = from;
  const line = fairLine.expression({
    queue: queue.id,
    bandNumber,
    wanted: length,
    onlyGroups: where.groups,
    afterRank,
    afterTurn,
    afterId,
    onlyIds,
  });
  const conditions = bodyConditions(where);
  const matches =
    conditions.length > 0
      ? sql`exists (select from ticketq.tickets t where t.id = line.ticket_id and ${sql.join(conditions, sql` and `)} offset 0)`
      : sql`true`;
  const key = sql`json_build_array(${bandNumber}::integer, rank, turn, ticket_id)`;
  const { rows } = await sql<Stretch>`
    with line as materialized (select * from ${line} with ordinality)
    select to_json(array(select ${key} from line where ${matches} order by ordinality limit ${wanted})) as matches,
      (select ${key} from line where ordinality = ${length}) as last`.execute(trx);
  return onlyRow(rows);
}
