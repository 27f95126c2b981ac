import { transact } from "../../db/transaction.ts";
import { checkIdentifier, checkText, within } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import type { GroupSettings } from "../../model/queue.ts";
import type { Store } from "../dispatch/store.ts";
import { refuseSetAndReset } from "../queues/check-settings.ts";
import { selectQueues } from "../queues/read-queues.ts";
import { changeGroups, parseGroupSettings } from "./group-settings.ts";
import { needGroups } from "./prepare-for-groups.ts";
import { type Group, readGroup } from "./read-group.ts";

/** Changes one group's settings, and gives the group as it then is. */
export async function configureGroup(
  { db, notifier, prepareForGroups }: Store,
  queueName: string,
  group: string,
  input: object,
  reset: (keyof GroupSettings)[],
): Promise<Group> {
  checkIdentifier("queue", queueName);
  checkText("group", group);
  const settings = within("settings", () => parseGroupSettings(input));
  refuseSetAndReset(settings, reset);

  if (needGroups({}, [settings])) await prepareForGroups(queueName);
  const changed = await transact(db, async (trx) => {
    await changeGroups(trx, queueName, [{ group, settings, reset }]);
    const queue = await selectQueues(trx).where("name", "=", queueName).executeTakeFirstOrThrow();
    if (queue.strictGroups && (settings.concurrency ?? 1) > 1)
      throw badInput("settings.concurrency", "above 1 contradicts the queue's strictGroups");
    return readGroup(trx, queue, group);
  });
  notifier.changed(queueName);
  return changed;
}
