import type { Database } from "../../db/database.ts";

const statement = {
  name: "count_held_groups",
  text: `
    select queue_id, count(distinct group_name) as groups from ticketq.group_heads
    where claim_room = 0 and (recheck_at > now()) is not false group by queue_id`,
};

/** By queue id, how many groups have waiting tickets of which none may be claimed now. */
export async function countHeldGroups(db: Database): Promise<Map<number, number>> {
  const rows = await db.run<{ queue_id: number; groups: number }>(statement);
  return new Map(rows.map((row) => [row.queue_id, row.groups]));
}
