import type { Backoffs } from "../../db/backoffs.ts";
import type { Database } from "../../db/database.ts";
import { defineFunction } from "../../db/define-function.ts";
import { text } from "../../db/sql-types.ts";
import type { Store } from "../dispatch/store.ts";

const refreshQueue = defineFunction("refresh_queue", { queue: text }, {});

/** Call it before reading the order of a FAIR queue. It has its own transaction, so the read holds no lock. */
export async function refreshGroups(db: Database, queue: string): Promise<void> {
  await db.call(refreshQueue({ queue }));
}

/** Every claim refreshes its queue's groups. This task keeps the work from piling up where no claims come. */
export async function refreshChangedQueues({ db }: Store, backoffs: Backoffs): Promise<void> {
  const changed = db.kysely.selectFrom("groupChanges").select("queueId");
  for (const { name } of await db.kysely
    .selectFrom("queues")
    .select("name")
    .where("id", "in", changed)
    .execute())
    await backoffs.attempt(name, { queue: name }, () => refreshGroups(db, name));
}
