import { type Kysely, sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { integer, text } from "../../db/sql-types.ts";
import type { Tables } from "../../db/tables.ts";
import { checkText } from "../../model/checks.ts";
import type { GroupSettings, Pause, Queue, RateLimit } from "../../model/queue.ts";
import type { Instant } from "../../model/ticket.ts";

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
