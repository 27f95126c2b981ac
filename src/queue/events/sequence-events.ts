import type { Backoffs } from "../../db/backoffs.ts";
import type { Database } from "../../db/database.ts";
import { defineFunction } from "../../db/define-function.ts";
import { integer } from "../../db/sql-types.ts";
import type { Store } from "../dispatch/store.ts";
import { firstOfEachQueue } from "../maintenance/first-of-each-queue.ts";

/**
 * A round also moves the start of the claims' scan forward. While an old snapshot prevents cleanup, every claim steps
 * over the tickets served since the last round.
 */
const busyMs = 100;

const findQueues = {
  name: "find_changed_queues",
  text: `
    select queue_id as id, (select name from ticketq.queues where id = queue_id) from ${firstOfEachQueue("changes", "id", { start: "generation" })} q, lateral (
      select at, size from ticketq.changes where queue_id = q.queue_id and id >= q.first order by id limit 32
    ) c
    group by 1 having count(*) = 32 or sum(size) >= 1000 or min(at) < now() - interval '10 seconds' order by 1`,
};
const sequenceQueue = defineFunction("sequence_events", { queue: integer }, {});

/**
 * Numbers the pending changes, since every read of a count has to add them up. A quiet queue is left to gather some,
 * because numbering costs as much as three claims. Readers of events and history do not wait for this.
 */
export async function sequenceEvents({ db }: Store, backoffs: Backoffs): Promise<number | undefined> {
  const queues = (await db.run<{ id: number; name: string }>(findQueues)).filter(
    ({ name }) => !backoffs.isPaused(name),
  );
  if (queues.length === 0) return undefined;
  while (queues.length > 0) {
    const batch = queues.splice(0, 50);
    try {
      await sequenceEventsOf(
        db,
        batch.map(({ id }) => id),
      );
    } catch {
      // Trying each alone finds the queue at fault, and reports its error.
      for (const { id, name } of batch)
        await backoffs.attempt(name, { queue: name }, () => sequenceEventsOf(db, [id]));
    }
  }
  return busyMs;
}

export async function sequenceEventsOf(db: Database, queueIds: number[]): Promise<void> {
  await db.callAll(queueIds.map((queue) => sequenceQueue({ queue })));
}
