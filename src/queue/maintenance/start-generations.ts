import type { Backoffs } from "../../db/backoffs.ts";
import { defineFunction } from "../../db/define-function.ts";
import { installed } from "../../db/installed-functions.ts";
import { integer, text } from "../../db/sql-types.ts";
import type { Store } from "../dispatch/store.ts";

const findQueues = {
  name: "find_queues_with_dead_rows",
  text: `
    with snapshot as (
      select ${installed("has_old_snapshot")}() as is_old
    ), forgotten as (
      -- If the clock was set back, a lease may lapse before this bound. So the bound lasts no longer than it is needed.
      update ticketq.generations set first_expiry = '-infinity' where first_expiry > '-infinity' and not (table snapshot)
    )
    select name, head from ticketq.queues q join ticketq.logs l on l.queue_id = q.id left join ticketq.generations g on g.queue_id = q.id
    where (table snapshot) and l.head >= coalesce(g.next_position, 1000)`,
};

const startGeneration = defineFunction("start_generation", { queue: text, duePosition: integer }, {});

/** While an old snapshot prevents vacuuming, this puts each busy queue's dead rows out of the way of its claims. */
export async function startGenerations({ db }: Store, backoffs: Backoffs): Promise<void> {
  for (const { name: queue, head } of await db.run<{ name: string; head: number }>(findQueues))
    await backoffs.attempt(queue, { queue }, () => db.call(startGeneration({ queue, duePosition: head })));
}
