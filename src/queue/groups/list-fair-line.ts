import { sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { defineFunction } from "../../db/define-function.ts";
import { integer, textArray } from "../../db/sql-types.ts";
import { inSnapshot, type Trx } from "../../db/transaction.ts";
import type { Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { Queue } from "../../model/queue.ts";
import { decodeCursor, encodeCursor, isWhole } from "../tickets/cursors.ts";
import { bodyConditions, findTickets, type TicketFilter } from "../tickets/find-tickets.ts";
import { readTickets, type StoredTicket } from "../tickets/read-tickets.ts";
import { refreshGroups } from "./refresh-groups.ts";

/** A place in the line of a FAIR queue. Its rank is a priority. */
type Key = [band: number, rank: number, turn: number, insertionId: number];

const keyShape = [
  (band: number) => isWhole(band) && band < 1000,
  Number.isSafeInteger,
  Number.isFinite,
  isWhole,
];
const startOf = (band: number, rank: number = limits.minPriority): Key => [band, rank, -1, 0];

/** The most of the line that one statement works out. */
const longestStretch = 100_000;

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

/** Goes through the bands in ever longer stretches, until it has found enough tickets that match. */
async function findKeys(
  trx: Trx,
  queue: Queue,
  where: TicketFilter,
  count: number,
  afterKey: Key,
): Promise<Key[]> {
  // An index can tell that few tickets match, or none, which spares working out the rest of the line.
  const isFiltered = bodyConditions(queue, where).length > 0;
  const wanted = isFiltered
    ? (await findTickets(queue, "WAITING", where, count, {}).execute(trx)).rows.length
    : count;
  const priority = where.priority ?? undefined;
  const keys: Key[] = [];

  for (let band = afterKey[0]; band < Math.max(1, queue.bands.length); band++) {
    if (where.band != null && queue.bands[band]?.name !== where.band) continue;
    const resumes = band === afterKey[0] && afterKey[1] >= (priority ?? limits.minPriority);
    let from: Key | null = resumes ? afterKey : startOf(band, priority);
    let length = wanted - keys.length;
    while (from && keys.length < wanted && from[1] <= (priority ?? limits.maxPriority)) {
      const { matches, last } = await readStretch(trx, queue, where, from, length, wanted - keys.length);
      keys.push(...matches);
      from = last;
      length = Math.min(8 * length, longestStretch);
    }
  }
  return keys;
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
  [bandNumber, afterRank, afterTurn, afterId]: Key,
  length: number,
  wanted: number,
): Promise<Stretch> {
  const line = fairLine.expression({
    queue: queue.id,
    bandNumber,
    wanted: length,
    onlyGroups: where.groups,
    afterRank,
    afterTurn,
    afterId,
  });
  const conditions = bodyConditions(queue, where);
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
