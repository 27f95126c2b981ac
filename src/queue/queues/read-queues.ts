import { type Kysely, type SelectQueryBuilder, sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { loader } from "../../db/loader.ts";
import type { Tables } from "../../db/tables.ts";
import { checkIdentifier } from "../../model/checks.ts";
import type { Queue } from "../../model/queue.ts";
import type { Instant } from "../../model/ticket.ts";
import { settingNames } from "./check-settings.ts";

/** A query for queues, in which a pause that ends by itself counts only until it does. */
export function selectQueues(kysely: Kysely<Tables>): SelectQueryBuilder<Tables, "queues", Queue> {
  return kysely
    .selectFrom("queues")
    .select(["id", "name", ...settingNames])
    .select(sql<boolean>`paused or paused_until > now() is true`.as("paused"))
    .select(
      sql<Instant | null>`case when paused_until > now() and not paused then paused_until end`.as(
        "pausedUntil",
      ),
    );
}

export async function readQueue(db: Database, name: string): Promise<Queue | undefined> {
  checkIdentifier("queue", name);
  return selectQueues(db.kysely).where("name", "=", name).executeTakeFirst();
}

export function readQueues(db: Database): Promise<Queue[]> {
  return selectQueues(db.kysely).orderBy("name").execute();
}

/** Reads a queue by name. Concurrent reads share a statement, so a thousand subscribers cost what one does. */
export function queueReader(db: Database): (name: string) => Promise<Queue | undefined> {
  const load = loader(async (names: string[]) => {
    const queues = await selectQueues(db.kysely).where("name", "in", names).execute();
    return new Map(queues.map((queue) => [queue.name, queue]));
  });
  return (name) => {
    checkIdentifier("name", name);
    return load(name);
  };
}
