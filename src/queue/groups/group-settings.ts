import { z } from "zod";
import { defineFunction, snakeCase } from "../../db/define-function.ts";
import { text } from "../../db/sql-types.ts";
import type { Trx } from "../../db/transaction.ts";
import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { GroupSettings, Queue } from "../../model/queue.ts";
import { parseShape } from "../../model/shape.ts";
import { rateLimit, whole, withoutNulls } from "../queues/check-settings.ts";

const shape = {
  weight: whole(1, limits.groupWeight),
  concurrency: whole(1),
  rateLimit,
  maxSize: whole(1),
  paused: z.boolean(),
} satisfies Record<keyof GroupSettings, z.ZodType>;

export const groupSettingNames = Object.keys(shape) as (keyof GroupSettings)[];

const schema = z.strictObject(shape).partial();

/** Checks a group's settings, for the API and the configuration file alike. A null one counts as absent. */
export function parseGroupSettings(input: object): Partial<GroupSettings> {
  return parseShape(schema, withoutNulls(input));
}

export interface GroupChange {
  group: string;
  settings: Partial<GroupSettings>;
  /** These go back to the queue's. */
  reset: (keyof GroupSettings)[];
}

const configureGroups = defineFunction("configure_groups", { queue: text, changes: text }, {});

function columnsOf({ settings, reset }: GroupChange): object {
  const values = {
    ...Object.fromEntries(reset.map((name) => [name, null])),
    ...settings,
    // Resuming a group also ends the pause that a worker asked for.
    ...(settings.paused === false && { paused: null, pausedUntil: null }),
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [snakeCase(name), value]));
}

/** Stores the changes, creating the queue if need be. */
export async function changeGroups(trx: Trx, queue: string, changes: GroupChange[]): Promise<void> {
  for (let first = 0; first < changes.length; first += limits.listItems) {
    const slice = changes.slice(first, first + limits.listItems);
    const byGroup = Object.fromEntries(slice.map((change) => [change.group, columnsOf(change)]));
    await configureGroups.query({ queue, changes: JSON.stringify(byGroup) }).execute(trx);
  }
}

/** Checks that no group's own settings contradict the queue's. */
export async function checkGroupsAgree(trx: Trx, { id, strictGroups }: Queue): Promise<void> {
  if (!strictGroups) return;
  const contrary = await trx
    .selectFrom("groupSettings")
    .select(["groupName", "concurrency"])
    .where("queueId", "=", id)
    .where("concurrency", ">", 1)
    .limit(1)
    .executeTakeFirst();
  if (!contrary) return;
  throw badInput(
    "strictGroups",
    `contradicts the concurrency of group ${JSON.stringify(contrary.groupName)}, which is ${contrary.concurrency}`,
  );
}
