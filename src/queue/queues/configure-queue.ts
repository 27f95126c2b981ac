import { sql } from "kysely";
import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { retryOnLockConflict } from "../../db/errors.ts";
import { boolean, idArray, text } from "../../db/sql-types.ts";
import { type Trx, transact } from "../../db/transaction.ts";
import { checkIdentifier, within } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { Queue, QueueSettings } from "../../model/queue.ts";
import type { Store } from "../dispatch/store.ts";
import { checkAgreement, parseQueueSettings } from "./check-settings.ts";

export type QueueChange = Partial<QueueSettings> & { paused?: boolean };

const lockQueue = defineFunction(
  "lock_queue",
  { queue: text, createMissing: boolean, exclusive: boolean },
  {},
);
const rerankTickets = defineFunction("rerank_tickets", { q: text, ids: idArray }, {});
const deleteQueueRows = defineFunction("delete_queue", { queue: text }, { value: column<boolean>() });

/** Everything that decides where a ticket stands in line. */
function layoutOf({
  ordering,
  agingMs,
  payloadPath,
  payloadDescending,
  bands,
  groupConcurrency,
}: Queue): string {
  const formula = ordering === "AGING" ? agingMs : ordering === "PAYLOAD" && [payloadPath, payloadDescending];
  return JSON.stringify([
    ordering,
    formula,
    bands.slice(0, -1).map((band) => band.maxPriority),
    groupConcurrency,
  ]);
}

/**
 * Changes a queue, creating it if need be. It takes the queue's lock exclusively, so every later call sees the
 * change.
 */
export async function changeQueue(
  trx: Trx,
  name: string,
  change: QueueChange,
  reset: (keyof QueueSettings)[],
): Promise<Queue> {
  await lockQueue.query({ queue: name, createMissing: true, exclusive: true }).execute(trx);
  const before = await trx
    .selectFrom("queues")
    .selectAll()
    .where("name", "=", name)
    .executeTakeFirstOrThrow();
  const jsonColumns = ["bands", "reserve", "rateLimit"];
  const columns = [
    ...Object.entries(change).map(([key, value]) => [
      key,
      jsonColumns.includes(key) ? JSON.stringify(value) : value,
    ]),
    ...reset.map((key) => [key, sql`default`]),
  ];
  if (columns.length === 0) return before;
  const after = await trx
    .updateTable("queues")
    .set(Object.fromEntries(columns))
    .where("id", "=", before.id)
    .returningAll()
    .executeTakeFirstOrThrow();
  checkAgreement(after);
  if (layoutOf(after) !== layoutOf(before)) await rerank(trx, after);
  return after;
}

/** Each slice has a statement of its own, so that no backlog is too large for a statement timeout. */
async function rerank(trx: Trx, queue: Queue): Promise<void> {
  const unfinished = trx
    .selectFrom("waiting")
    .select("ticketId")
    .where("queueId", "=", queue.id)
    .unionAll(
      trx
        .selectFrom("scheduled")
        .select("ticketId")
        .where("queueId", "=", queue.id)
        .where("runAt", ">", sql.lit("-infinity")),
    )
    .unionAll(trx.selectFrom("leases").select("ticketId").where("queueId", "=", queue.id));
  const { ids } = await trx
    .selectFrom(unfinished.as("unfinished"))
    .select(sql<number[]>`coalesce(json_agg(ticket_id order by ticket_id), '[]')`.as("ids"))
    .executeTakeFirstOrThrow();
  const q = sql`(select q from ticketq.queues q where id = ${queue.id})`;
  for (let first = 0; first < ids.length; first += limits.listItems)
    await rerankTickets.query({ q, ids: ids.slice(first, first + limits.listItems) }).execute(trx);
}

async function updateQueue(
  { db, notifier }: Store,
  name: string,
  change: QueueChange,
  reset: (keyof QueueSettings)[] = [],
): Promise<Queue> {
  checkIdentifier("name", name);
  const queue = await transact(db, (trx) => changeQueue(trx, name, change, reset));
  notifier.changed(name);
  return queue;
}

/** This does not wait for a turn, as the other changes do: an operator pauses a queue when things go wrong. */
export function setPaused(store: Store, name: string, paused: boolean): Promise<Queue> {
  return retryOnLockConflict(() => updateQueue(store, name, { paused }));
}

export function configureQueue(
  store: Store,
  name: string,
  input: object,
  reset: (keyof QueueSettings)[],
): Promise<Queue> {
  const settings = within("settings", () => parseQueueSettings(input));
  const both = reset.find((key) => key in settings);
  if (both) throw badInput(`settings.${both}`, "is also in reset");
  return updateQueue(store, name, settings, reset);
}

export async function deleteQueue({ db, notifier }: Store, name: string): Promise<boolean> {
  checkIdentifier("name", name);
  const { value: deleted } = onlyRow(await db.call(deleteQueueRows({ queue: name })));
  notifier.changed(name);
  return deleted;
}
