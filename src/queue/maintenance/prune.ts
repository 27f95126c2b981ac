import type { Backoffs } from "../../db/backoffs.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { enumArray, integer, text } from "../../db/sql-types.ts";
import { expiringStates } from "../../model/states.ts";
import type { Store } from "../dispatch/store.ts";
import { maintenanceBatch } from "./promote-due.ts";

const findQueues = {
  name: "find_old_queues",
  text: `
    select name from ticketq.queues q join ticketq.logs l on l.queue_id = q.id
    where (select at from ticketq.events where queue_id = q.id and position > l.trimmed order by position limit 1)
        < now() - $1 * interval '1 second'
      or (
        select min(finished_at) from unnest('{${expiringStates}}'::ticketq.state[]) s, lateral (
          select finished_at from ticketq.outcomes where queue_id = q.id and state = s and finished_at > '-infinity'
          order by finished_at limit 1) oldest
      ) < now() - q.retention_seconds * interval '1 second'`,
};
const pruneQueue = defineFunction(
  "prune",
  { queue: text, states: enumArray, eventRetentionSeconds: integer, batch: integer },
  { value: column<boolean>() },
);
const forgetExpired = defineFunction("forget_expired", { batch: integer }, { value: column<boolean>() });

/** Deletes a batch of whatever has been kept long enough, and asks to run again at once while there is more. */
export async function prune(
  { db }: Store,
  backoffs: Backoffs,
  eventRetentionSeconds: number,
): Promise<number | undefined> {
  const forget = (): Promise<{ value: boolean }[]> => db.call(forgetExpired({ batch: maintenanceBatch }));
  // No queue can have the empty name.
  let more = (await backoffs.attempt("", { table: "requests and others" }, forget))?.[0]?.value;
  for (const { name: queue } of await db.run<{ name: string }>(findQueues, [eventRetentionSeconds])) {
    const call = pruneQueue({
      queue,
      states: expiringStates,
      eventRetentionSeconds,
      batch: maintenanceBatch,
    });
    if ((await backoffs.attempt(queue, { queue }, () => db.call(call)))?.[0]?.value) more = true;
  }
  return more ? 0 : undefined;
}
