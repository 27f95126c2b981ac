import { type Database, onlyRow } from "../../db/database.ts";
import { column, defineFunction, type FunctionCall } from "../../db/define-function.ts";
import { retryOnLockConflict } from "../../db/errors.ts";
import { integer, text } from "../../db/sql-types.ts";
import type { GroupSettings, QueueSettings } from "../../model/queue.ts";
import { pause } from "../../model/retry.ts";

const batch = 5000;

/** This is long enough for the calls that met the queue's lock to be tried again. */
const restMs = 40;

const columns = { last: column<unknown>(), changed: column<boolean | null>() };
const labelUngrouped = defineFunction(
  "label_ungrouped",
  { queue: text, batch: integer, after: text },
  columns,
);

/** Whether these settings of a queue, or of its groups, would have it served by group. */
export function needGroups(queue: Partial<QueueSettings>, groups: Partial<GroupSettings>[] = []): boolean {
  return Boolean(
    queue.ordering === "FAIR" ||
      queue.strictGroups ||
      queue.groupConcurrency ||
      queue.groupRateLimit ||
      groups.some((group) => group.concurrency || group.rateLimit || group.paused),
  );
}

/**
 * Call it before a change that has a queue served by group. It does the slow part in short steps, so that the change
 * itself holds the queue up only briefly. It returns at once for a queue that is served so already.
 */
export type PrepareForGroups = (queue: string) => Promise<void>;

export function groupPreparer(db: Database): PrepareForGroups {
  /** Many workers may ask for the first pause of a queue at once. */
  const inProgress = new Map<string, Promise<void>>();

  async function prepare(queue: string): Promise<void> {
    for (let after: string | null = null; ;) {
      const call: FunctionCall<typeof columns> = labelUngrouped({ queue, batch, after });
      const { last, changed } = onlyRow(await retryOnLockConflict(() => db.call(call)));
      if (last === null) return;
      after = JSON.stringify(last);
      if (changed) await pause(restMs);
    }
  }

  return (queue) => {
    const preparing = inProgress.get(queue) ?? prepare(queue).finally(() => inProgress.delete(queue));
    inProgress.set(queue, preparing);
    return preparing;
  };
}
