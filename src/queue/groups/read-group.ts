import { type Kysely, sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { integer, text } from "../../db/sql-types.ts";
import type { Tables } from "../../db/tables.ts";
import { checkRange, checkText } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { GroupSettings, Pause, Queue, RateLimit } from "../../model/queue.ts";
import type { Instant } from "../../model/ticket.ts";
import { sequenceEventsOf } from "../events/sequence-events.ts";

/** A group with the settings in force for it. Any name has one, since a group needs no creating. */
export interface Group extends GroupSettings, Pause {
  queueId: number;
  name: string;
  waiting: number;
  claimed: number;
  /** The id of the ticket that holds it up under strictGroups. */
  blockedBy: string | null;
}

const readGroupRow = defineFunction(
  "read_group",
  { ofQueue: integer, givenName: text },
  {
    weight: column<number>(),
    concurrency: column<number | null>(),
    rateLimit: column<RateLimit | null>(),
    maxSize: column<number | null>(),
    paused: column<boolean>(),
    pausedUntil: column<Instant | null>(),
    waiting: column<number>(),
    claimed: column<number>(),
    blockedBy: column<string | null>(),
  },
);

export async function readGroup(kysely: Kysely<Tables>, queue: Queue, name: string): Promise<Group> {
  checkText("name", name);
  const { rows } = await readGroupRow.query({ ofQueue: queue.id, givenName: name }).execute(kysely);
  return { ...onlyRow(rows), queueId: queue.id, name };
}

/** The groups that have waiting tickets or settings of their own. Paused ones come first, and then the largest. */
export async function readGroups(db: Database, queue: Queue, first: number): Promise<Group[]> {
  checkRange("first", first, 0, limits.groupsListed);
  await sequenceEventsOf(db, [queue.id]);
  const { rows } = await sql<Omit<Group, "queueId">>`
    select listed.name, details.* from (
      select group_name as name, bool_or(paused) as paused, sum(waiting) as waiting from (
        select group_name, false as paused, waiting from ticketq.group_totals where queue_id = ${queue.id} and waiting > 0
        union all
        select group_name, (paused or paused_until > now()) is true, 0 from ticketq.group_settings where queue_id = ${queue.id}
      ) known
      where group_name <> '' group by group_name order by 2 desc, 3 desc, 1 limit ${first}
    ) listed, lateral (${readGroupRow.query({ ofQueue: queue.id, givenName: sql`listed.name` })}) details
    order by listed.paused desc, listed.waiting desc, listed.name`.execute(db.kysely);
  return rows.map((row) => ({ ...row, queueId: queue.id }));
}

/** This reads all the group's waiting tickets, since an index for it would slow down every create with a group. */
export async function readOldestWait(db: Database, { queueId, name }: Group): Promise<number | null> {
  const { waitMs } = await db.kysely
    .selectFrom("waiting")
    .select(
      sql<number | null>`round(date_part('epoch', clock_timestamp() - min(run_at)) * 1000)`.as("waitMs"),
    )
    .where("groupName", "=", name)
    .where("queueId", "=", queueId)
    .executeTakeFirstOrThrow();
  return waitMs && Math.max(0, waitMs);
}
