import type { Backoffs } from "../../db/backoffs.ts";
import { onlyRow } from "../../db/database.ts";
import { installed } from "../../db/functions.ts";
import type { Store } from "../dispatch/store.ts";

/** Large enough to outrun any producer, small enough to hold its locks for tens of milliseconds. */
export const maintenanceBatch = 5000;

const findNext = {
  name: "find_due_queues",
  text: `
    select name, date_part('epoch', next - clock_timestamp()) * 1000 as in_ms from ticketq.queues q, least(
      (select run_at from ticketq.scheduled where queue_id = q.id and run_at > '-infinity' order by run_at limit 1),
      (select expires_at from ticketq.leases where queue_id = q.id and expires_at > '-infinity' order by expires_at limit 1)
    ) next
    where next < now() + interval '1 second'`,
};
const sweep = { name: "promote_due", text: `select ${installed("promote_due")}($1, $2) as moved` };

/** Puts due tickets and lapsed leases back in line. Gives the time until it next has work, if that is soon. */
export async function promoteDue({ db, notifier }: Store, backoffs: Backoffs): Promise<number> {
  let nextMs = Number.POSITIVE_INFINITY;
  for (const { name, in_ms: inMs } of await db.run<{ name: string; in_ms: number }>(findNext)) {
    const sweepIt = async (): Promise<number> =>
      onlyRow(await db.run<{ moved: number }>(sweep, [name, maintenanceBatch])).moved;
    const moved = inMs > 0 ? 0 : await backoffs.attempt(name, { queue: name }, sweepIt);
    if (moved === undefined) continue;
    if (moved > 0) notifier.changed(name);
    // The floor lets a steady trickle gather into batches.
    nextMs = Math.min(nextMs, moved >= maintenanceBatch ? 0 : Math.max(inMs, 20));
  }
  return nextMs;
}
