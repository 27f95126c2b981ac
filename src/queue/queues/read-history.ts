import type { Database } from "../../db/database.ts";
import { checkRange } from "../../model/checks.ts";
import type { Queue } from "../../model/queue.ts";
import type { Instant } from "../../model/ticket.ts";
import { sequenceEventsOf } from "../events/sequence-events.ts";

export interface QueueMinute {
  at: Instant;
  created: number;
  served: number;
  completed: number;
  failed: number;
  retried: number;
  drained: number;
  meanWaitMs: number | null;
}

const history = {
  name: "read_history",
  text: `
    select minute as at, coalesce(sum(created), 0) as created, coalesce(sum(served), 0) as served,
      coalesce(sum(completed), 0) as completed, coalesce(sum(failed), 0) as failed,
      coalesce(sum(retried), 0) as retried, coalesce(sum(drained), 0) as drained,
      sum(waited_ms) / nullif(sum(served), 0) as "meanWaitMs"
    from generate_series($2 - 1, 0, -1) ago
    cross join date_bin('1 minute', now() - ago * interval '1 minute', 'epoch') minute
    left join ticketq.minutes m on m.queue_id = $1 and m.at = minute
    group by minute order by minute`,
};

export async function readHistory(db: Database, queue: Queue, minutes: number): Promise<QueueMinute[]> {
  checkRange("minutes", minutes, 1, 1440);
  await sequenceEventsOf(db, [queue.id]);
  return db.run(history, [queue.id, minutes]);
}

export interface GroupCount {
  group: string;
  waiting: number;
}

export async function readTopGroups(db: Database, queue: Queue, first: number): Promise<GroupCount[]> {
  await sequenceEventsOf(db, [queue.id]);
  return db.kysely
    .selectFrom("groupTotals")
    .select(["groupName as group", "waiting"])
    .where("queueId", "=", queue.id)
    .where("waiting", ">", 0)
    .orderBy("waiting", "desc")
    .orderBy("groupName")
    .limit(first)
    .execute();
}
