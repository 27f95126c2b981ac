import type { Database } from "../../db/database.ts";
import { loader } from "../../db/loader.ts";

const statement = {
  name: "queues_with_groups",
  text: `
    select id from unnest($1::integer[]) q (id)
    where exists (select from ticketq.group_totals where queue_id = q.id offset 0)
      or exists (select from ticketq.changes where queue_id = q.id and groups is not null offset 0)`,
};

/** Whether any group of a queue may have waiting tickets. All the queues of one request share a statement. */
export function groupsChecker(db: Database): (queueId: number) => Promise<boolean> {
  return loader(async (queueIds: number[]) => {
    const found = new Set((await db.run<{ id: number }>(statement, [queueIds])).map(({ id }) => id));
    return { get: (id) => found.has(id) };
  });
}
