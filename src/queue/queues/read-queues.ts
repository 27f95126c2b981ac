import { Batcher } from "../../db/batcher.ts";
import type { Database } from "../../db/database.ts";
import { checkIdentifier } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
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
  const batcher = new Batcher<string, Queue | undefined>({
    weigh: () => 1 / limits.listItems,
    async send(_lane, names) {
      const queues = await db.kysely
        .selectFrom("queues")
        .selectAll()
        .where("name", "in", [...new Set(names)])
        .execute();
      const byName = new Map(queues.map((queue) => [queue.name, queue]));
      return names.map((name) => byName.get(name));
    },
  });
  return (name) => {
    checkIdentifier("name", name);
    return batcher.add("", name);
  };
}
