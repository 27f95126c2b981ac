import type { Backoffs } from "../../db/backoffs.ts";
import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { hexArray, integer, text } from "../../db/sql-types.ts";
import { parseLease } from "../../model/lease.ts";
import type { Store } from "../dispatch/store.ts";

/** Large enough to outrun any producer, and small enough to hold its locks for only tens of milliseconds. */
export const maintenanceBatch = 5000;

/** The first lookup runs once, and spares every queue the second unless some row has such a time. */
const firstIn = (table: string, time = "expires_at"): string => `
  case when (select true from ticketq.${table} where ${time} > '-infinity' order by queue_id, ${time} limit 1) then
    (select ${time} from ticketq.${table} where queue_id = q.id and ${time} > '-infinity' order by ${time} limit 1)
  end`;

const findDueQueues = {
  name: "find_due_queues",
  text: `
    select name, date_part('epoch', next - clock_timestamp()) * 1000 as "inMs" from ticketq.queues q, least(
      (select run_at from ticketq.scheduled where queue_id = q.id and run_at > '-infinity' order by run_at limit 1),
      (select expires_at from ticketq.leases where queue_id = q.id and expires_at > '-infinity' order by expires_at limit 1),
      ${["waiting", "scheduled", "blocked", "cancelled_leases"].map((table) => firstIn(table))},
      ${firstIn("blocked", "wake_at")}
    ) next
    where next < now() + interval '1 second'`,
};

const [takes, gives] = [{ queue: text, batch: integer }, { value: column<number>() }];
const sweeps = [
  defineFunction("expire_tickets", takes, gives),
  defineFunction("promote_due", takes, gives),
  defineFunction("wake_suspended", takes, gives),
  defineFunction("reclaim_expired_leases", { ...takes, sparedNonces: hexArray }, gives),
  defineFunction("end_lapsed_cancelled_leases", takes, gives),
];

/** Cancels expired tickets, and puts those in line that are due, have slept enough or have lost their lease. Gives the time until it next has work, if that is soon. */
export async function promoteDue({ db, notifier, sparedLeases }: Store, backoffs: Backoffs): Promise<number> {
  async function sweep(queue: string): Promise<number> {
    const sparedNonces = Array.from(sparedLeases, (lease) => parseLease("lease", lease).nonce);
    const results = await db.callAll(
      sweeps.map((call) => call({ queue, batch: maintenanceBatch, sparedNonces })),
    );
    return results.reduce((sum, rows) => sum + onlyRow(rows).value, 0);
  }

  let nextMs = Number.POSITIVE_INFINITY;
  for (const { name, inMs } of await db.run<{ name: string; inMs: number }>(findDueQueues)) {
    const moved = inMs > 0 ? 0 : await backoffs.attempt(name, { queue: name }, () => sweep(name));
    if (moved === undefined) continue;
    if (moved > 0) notifier.changed(name);
    // Waiting at least 20 ms lets a steady trickle of due tickets gather into batches.
    nextMs = Math.min(nextMs, moved >= maintenanceBatch ? 0 : Math.max(inMs, 20));
  }
  return nextMs;
}
