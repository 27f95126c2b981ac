import { type Database, onlyRow } from "../../db/database.ts";
import { column, defineFunction, type FunctionCall } from "../../db/define-function.ts";
import { retryOnLockConflict } from "../../db/errors.ts";
import { integer, text } from "../../db/sql-types.ts";
import type { GroupSettings, QueueSettings } from "../../model/queue.ts";

const batch = 5000;

const labelUngrouped = defineFunction(
  "label_ungrouped",
  { queue: text, batch: integer, after: text },
  { value: column<unknown>() },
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
    for (let after: string | null = null; ; ) {
      const call: FunctionCall<{ value: unknown }> = labelUngrouped({ queue, batch, after });
      const { value } = onlyRow(await retryOnLockConflict(() => db.call(call)));
      if (value === null) return;
      after = JSON.stringify(value);
    }
  }

  return (queue) => {
    const preparing = inProgress.get(queue) ?? prepare(queue).finally(() => inProgress.delete(queue));
    inProgress.set(queue, preparing);
    return preparing;
  };
}
