import type { Database } from "../db/database.ts";
import { checkIdentifier } from "../model/checks.ts";
import type { Queue } from "../model/queue.ts";

export async function readQueue(db: Database, name: string, field = "name"): Promise<Queue | undefined> {
  checkIdentifier(field, name);
  return db.kysely.selectFrom("queues").selectAll().where("name", "=", name).executeTakeFirst();
}

export function readQueues(db: Database): Promise<Queue[]> {
  return db.kysely.selectFrom("queues").selectAll().orderBy("name").execute();
}
