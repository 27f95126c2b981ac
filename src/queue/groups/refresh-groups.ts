import type { Backoffs } from "../../db/backoffs.ts";
import type { Database } from "../../db/database.ts";
import { defineFunction } from "../../db/define-function.ts";
import { text } from "../../db/sql-types.ts";
import type { Store } from "../dispatch/store.ts";
import { firstOfEachQueue } from "../maintenance/first-of-each-queue.ts";

const findQueues = {
  name: "find_queues_with_changed_groups",
  text: `
    select (select name from ticketq.queues where id = queue_id)
    from ${firstOfEachQueue("group_changes", "id", { start: "generation" })} changed`,
};

const refreshQueue = defineFunction("refresh_queue", { queue: text }, {});

/** Call it before reading the order of a FAIR queue. It has its own transaction, so the read holds no lock. */
export async function refreshGroups(db: Database, queue: string): Promise<void> {
  await db.call(refreshQueue({ queue }));
}

/** Every claim refreshes its queue's groups. This task keeps the work from piling up where no claims come. */
export async function refreshChangedQueues({ db }: Store, backoffs: Backoffs): Promise<void> {
  for (const { name } of await db.run<{ name: string }>(findQueues))
    await backoffs.attempt(name, { queue: name }, () => refreshGroups(db, name));
}
