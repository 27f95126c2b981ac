import type { Backoffs } from "../../db/backoffs.ts";
import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { hexArray, integer, text } from "../../db/sql-types.ts";
import { parseLease } from "../../model/lease.ts";
import type { Store } from "../dispatch/store.ts";
import { firstOfEachQueue } from "./first-of-each-queue.ts";

/** Large enough to outrun any producer, and small enough to hold its locks for only tens of milliseconds. */
export const maintenanceBatch = 5000;

/** The columns that say when a ticket is due to move. Each has an index that starts with the queue. */
const dueTimes = [
  ["scheduled", "run_at"],
  ["leases", "expires_at"],
  ["waiting", "expires_at"],
  ["scheduled", "expires_at"],
  ["blocked", "expires_at"],
  ["blocked", "wake_at"],
  ["cancelled_leases", "expires_at"],
] as const;

const firstTimes = dueTimes.map(([table, time]) =>
  firstOfEachQueue(table, time, {
    condition: `${time} > '-infinity'`,
    start: table === "leases" ? "first_expiry" : undefined,
  }),
);

const findDueQueues = {
  name: "find_due_queues",
  text: `
    select (select name from ticketq.queues where id = queue_id), date_part('epoch', min(first) - clock_timestamp()) * 1000 as "inMs"
    from (${firstTimes.join(" union all ")}) times
    where first < now() + interval '1 second' group by queue_id`,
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
