import { sql } from "kysely";
import { onlyRow } from "../../db/database.ts";
import { retryOnLockConflict } from "../../db/errors.ts";
import { installed, installedRef } from "../../db/functions.ts";
import { type Trx, transact } from "../../db/transaction.ts";
import { checkIdentifier, within } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { Queue, QueueSettings } from "../../model/queue.ts";
import type { Store } from "../dispatch/store.ts";
import { checkAgreement, parseQueueSettings } from "./check-settings.ts";

export type QueueChange = Partial<QueueSettings> & { paused?: boolean };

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

/** Changes a queue, creating it if need be. It holds the queue alone, so every later call sees the change. */
export async function changeQueue(
  trx: Trx,
  name: string,
  change: QueueChange,
  reset: (keyof QueueSettings)[],
): Promise<Queue> {
  const before = onlyRow(
    (await sql<Queue>`select * from ${installedRef("lock_queue")}(${name}, true, alone => true)`.execute(trx))
      .rows,
  );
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

/** A statement for each slice, so that no backlog is too large for the statement timeout. */
async function rerank(trx: Trx, queue: Queue): Promise<void> {
  const { rows } = await sql<{ ids: number[] | null }>`
    select json_agg(ticket_id order by ticket_id) as ids from (
      select ticket_id from ticketq.waiting where queue_id = ${queue.id}
      union all select ticket_id from ticketq.scheduled where queue_id = ${queue.id} and run_at > '-infinity'
      union all select ticket_id from ticketq.leases where queue_id = ${queue.id}) unfinished`.execute(trx);
  const ids = onlyRow(rows).ids ?? [];
  for (let first = 0; first < ids.length; first += limits.listItems) {
    const slice = ids.slice(first, first + limits.listItems);
    await sql`select ${installedRef("rerank_tickets")}(q, ${slice}) from ticketq.queues q where id = ${queue.id}`.execute(
      trx,
    );
  }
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
  const statement = { name: "delete_queue", text: `select ${installed("delete_queue")}($1) as deleted` };
  const { deleted } = onlyRow(await db.run<{ deleted: boolean }>(statement, [name]));
  notifier.changed(name);
  return deleted;
}
