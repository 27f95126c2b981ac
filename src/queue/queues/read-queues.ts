import type { Database } from "../../db/database.ts";
import { loader } from "../../db/loader.ts";
import { checkIdentifier } from "../../model/checks.ts";
import type { Queue } from "../../model/queue.ts";

export async function readQueue(db: Database, name: string): Promise<Queue | undefined> {
  checkIdentifier("queue", name);
  return db.kysely.selectFrom("queues").selectAll().where("name", "=", name).executeTakeFirst();
}

export function readQueues(db: Database): Promise<Queue[]> {
  return db.kysely.selectFrom("queues").selectAll().orderBy("name").execute();
}

/** Reads a queue by name. Concurrent reads share a statement, so a thousand subscribers cost what one does. */
export function queueReader(db: Database): (name: string) => Promise<Queue | undefined> {
  const load = loader(async (names: string[]) => {
    const queues = await db.kysely.selectFrom("queues").selectAll().where("name", "in", names).execute();
    return new Map(queues.map((queue) => [queue.name, queue]));
  });
  return (name) => {
    checkIdentifier("name", name);
    return load(name);
  };
}
