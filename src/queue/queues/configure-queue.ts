import { type RawBuilder, sql } from "kysely";
import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { retryOnLockConflict } from "../../db/errors.ts";
import { requireTicketFields } from "../../db/require-release.ts";
import { boolean, idArray, integer, text } from "../../db/sql-types.ts";
import { type Trx, transact } from "../../db/transaction.ts";
import { checkIdentifier, within } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { Queue, QueueSettings } from "../../model/queue.ts";
import type { Store } from "../dispatch/store.ts";
import { changeGroups, checkGroupsAgree, type GroupChange } from "../groups/group-settings.ts";
import { needGroups } from "../groups/prepare-for-groups.ts";
import { checkAgreement, parseQueueSettings, refuseSetAndReset } from "./check-settings.ts";
import { selectQueues } from "./read-queues.ts";

export interface QueueChange {
  settings: Partial<QueueSettings> & { paused?: boolean; pausedUntil?: null };
  /** These go back to their defaults. */
  reset?: (keyof QueueSettings)[];
  groups?: GroupChange[];
}

const lockQueue = defineFunction(
  "lock_queue",
  { queue: text, createMissing: boolean, exclusive: boolean },
  {},
);
const rerankTickets = defineFunction("rerank_tickets", { q: text, ids: idArray }, {});
const regroup = defineFunction("regroup", { before: text, q: text, reordered: boolean }, {});
const overridesInUse = defineFunction("overrides_in_use", { queue: integer }, {});
const deleteQueueRows = defineFunction("delete_queue", { queue: text }, { value: column<boolean>() });

const jsonColumns = ["bands", "reserve", "rateLimit", "groupRateLimit"];

/** Everything that decides a ticket's band and rank. */
function rankingOf({ ordering, agingMs, payloadPath, payloadDescending, bands }: Queue): string {
  const formula = ordering === "AGING" ? agingMs : ordering === "PAYLOAD" && [payloadPath, payloadDescending];
  return JSON.stringify([
    ordering === "FAIR" ? "PRIORITY" : ordering,
    formula,
    bands.slice(0, -1).map((band) => band.maxPriority),
  ]);
}

/** The queue's row as it is stored now, to pass to a database function. */
const rowOf = ({ id }: Queue): RawBuilder<unknown> => sql`(select q from ticketq.queues q where id = ${id})`;

/**
 * Changes a queue, creating it if need be. It takes the queue's lock exclusively, so every later call sees the
 * change.
 */
export async function changeQueue(
  trx: Trx,
  name: string,
  { settings, reset = [], groups = [] }: QueueChange,
): Promise<Queue> {
  // Selecting from the function would fail if a later release added a column to `queues` while it waited.
  await sql`select ${lockQueue.expression({ queue: name, createMissing: true, exclusive: true })} is null`.execute(
    trx,
  );
  await changeGroups(trx, name, groups);
  const queue = selectQueues(trx).where("name", "=", name);
  const before = await queue.select(sql<string>`queues::text`.as("row")).executeTakeFirstOrThrow();
  const columns = [
    ...Object.entries(settings).map(([key, value]) => [
      key,
      jsonColumns.includes(key) ? JSON.stringify(value) : value,
    ]),
    ...reset.map((key) => [key, sql`default`]),
    ["groupOverrides", overridesInUse.expression({ queue: before.id })],
  ];
  await trx.updateTable("queues").set(Object.fromEntries(columns)).where("id", "=", before.id).execute();

  const after = await queue.executeTakeFirstOrThrow();
  checkAgreement(after);
  await checkGroupsAgree(trx, after);
  if (after.timeoutMs !== null) await trx.selectNoFrom(requireTicketFields.as("required")).execute();
  const reranked = rankingOf(after) !== rankingOf(before);
  if (reranked) await rerank(trx, after);
  const reordered = reranked || after.ordering !== before.ordering;
  await regroup.query({ before: before.row, q: rowOf(after), reordered }).execute(trx);
  return after;
}

/** Each slice has a statement of its own, so that no backlog is too large for a statement timeout. */
async function rerank(trx: Trx, queue: Queue): Promise<void> {
  const notDue = (table: "scheduled" | "blocked"): RawBuilder<{ ticketId: number }> =>
    sql`select ticket_id from ${sql.id("ticketq", table)} where queue_id = ${queue.id} and run_at > '-infinity'`;
  const unfinished = trx
    .selectFrom("waiting")
    .select("ticketId")
    .where("queueId", "=", queue.id)
    .unionAll(notDue("scheduled"))
    .unionAll(notDue("blocked"))
    .unionAll(trx.selectFrom("leases").select("ticketId").where("queueId", "=", queue.id));
  const { ids } = await trx
    .selectFrom(unfinished.as("unfinished"))
    .select(sql<number[]>`coalesce(json_agg(ticket_id order by ticket_id), '[]')`.as("ids"))
    .executeTakeFirstOrThrow();
  for (let first = 0; first < ids.length; first += limits.listItems)
    await rerankTickets
      .query({ q: rowOf(queue), ids: ids.slice(first, first + limits.listItems) })
      .execute(trx);
}

async function updateQueue(
  { db, notifier, prepareForGroups }: Store,
  name: string,
  change: QueueChange,
): Promise<Queue> {
  checkIdentifier("name", name);
  if (needGroups(change.settings)) await prepareForGroups(name);
  const queue = await transact(db, (trx) => changeQueue(trx, name, change));
  notifier.changed(name);
  return queue;
}

/** This does not wait for a turn, as the other changes do: an operator pauses a queue when things go wrong. */
export function setPaused(store: Store, name: string, paused: boolean): Promise<Queue> {
  return retryOnLockConflict(() => updateQueue(store, name, { settings: { paused, pausedUntil: null } }));
}

export function configureQueue(
  store: Store,
  name: string,
  input: object,
  reset: (keyof QueueSettings)[],
): Promise<Queue> {
  const settings = within("settings", () => parseQueueSettings(input));
  refuseSetAndReset(settings, reset);
  return updateQueue(store, name, { settings, reset });
}

export async function deleteQueue({ db, notifier }: Store, name: string): Promise<boolean> {
  checkIdentifier("name", name);
  const { value: deleted } = onlyRow(await db.call(deleteQueueRows({ queue: name })));
  notifier.changed(name);
  return deleted;
}
