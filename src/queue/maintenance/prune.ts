import { LRUCache } from "lru-cache";
import type { Backoffs } from "../../db/backoffs.ts";
import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { enumArray, integer, text } from "../../db/sql-types.ts";
import { expiringStates } from "../../model/states.ts";
import type { Store } from "../dispatch/store.ts";
import { maintenanceBatch } from "./promote-due.ts";

const findQueues = {
  name: "find_old_queues",
  text: `
    select count(*) as queues, coalesce(json_agg(name) filter (where has_old_events or has_old_tickets), '[]') as names
    from ticketq.queues q join ticketq.logs l on l.queue_id = q.id, lateral (
      select (select at from ticketq.events where queue_id = q.id and position > l.trimmed order by position limit 1)
          < now() - $1 * interval '1 second' as has_old_events,
        (
          select min(finished_at) from unnest('{${expiringStates}}'::ticketq.state[]) s, lateral (
            select finished_at from ticketq.outcomes where queue_id = q.id and state = s and finished_at > '-infinity'
            order by finished_at limit 1) oldest
        ) < now() - q.retention_seconds * interval '1 second' as has_old_tickets
    ) ages`,
};
const pruneQueue = defineFunction(
  "prune",
  { queue: text, states: enumArray, eventRetentionSeconds: integer, batch: integer, after: text },
  { more: column<boolean>(), last: column<unknown>(), kept: column<number>() },
);
const forgetExpired = defineFunction("forget_expired", { batch: integer }, { value: column<boolean>() });

/** A replica's pass through the old tickets of a queue. */
interface Pass {
  after: string | null;
  /** How many it has left because a workflow needs them. */
  kept: number;
  restsUntil: number;
}

/** Every pass meets the kept tickets again, so it is followed by a rest that is far longer than looking at them takes. */
const restMsForEachKept = 1;

/** The search for old rows looks at every queue, so with thousands of them it is made less often. */
const restMsForEachQueue = 0.75;

/** Makes the task that deletes a batch of whatever has been kept long enough. It asks to run again while there is more. */
export function pruner(
  { db }: Store,
  backoffs: Backoffs,
  eventRetentionSeconds: number,
): () => Promise<number | undefined> {
  const passes = new LRUCache<string, Pass>({ max: 10_000 });

  async function pruneBatch(queue: string): Promise<boolean> {
    const pass = passes.get(queue) ?? { after: null, kept: 0, restsUntil: 0 };
    if (performance.now() < pass.restsUntil) return false;
    const { more, last, kept } = onlyRow(
      await db.call(
        pruneQueue({
          queue,
          states: expiringStates,
          eventRetentionSeconds,
          batch: maintenanceBatch,
          after: pass.after,
        }),
      ),
    );
    const keptSoFar = pass.kept + kept;
    passes.set(
      queue,
      last === null
        ? { after: null, kept: 0, restsUntil: performance.now() + (more ? 0 : keptSoFar * restMsForEachKept) }
        : { after: JSON.stringify(last), kept: keptSoFar, restsUntil: 0 },
    );
    return more;
  }

  /** The queues that the last search found, and that still have more to delete. */
  const unfinished = new Set<string>();
  let nextSearchAt = 0;

  return async () => {
    const forget = (): Promise<{ value: boolean }[]> => db.call(forgetExpired({ batch: maintenanceBatch }));
    // No queue can have the empty name.
    const forgotten = await backoffs.attempt("", { table: "requests and others" }, forget);
    if (performance.now() >= nextSearchAt) {
      const { queues, names } = onlyRow(
        await db.run<{ queues: number; names: string[] }>(findQueues, [eventRetentionSeconds]),
      );
      for (const name of names) unfinished.add(name);
      nextSearchAt = performance.now() + queues * restMsForEachQueue;
    }
    for (const queue of unfinished)
      if (!(await backoffs.attempt(queue, { queue }, () => pruneBatch(queue)))) unfinished.delete(queue);
    return forgotten?.[0]?.value || unfinished.size > 0 ? 0 : undefined;
  };
}
