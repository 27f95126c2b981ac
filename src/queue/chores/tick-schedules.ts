import { only } from "../../db/database.ts";
import { describeError, isRolledBack } from "../../db/errors.ts";
import { installed } from "../../db/functions.ts";
import type { Log } from "../../model/log.ts";
import type { Instant } from "../../model/ticket.ts";
import { randomSecret } from "../random-hex.ts";
import { nextTick, type Timing } from "../schedules/cron.ts";
import type { Store } from "../store.ts";

const readClock = { name: "read_clock", text: "select now()" };
const findNext = {
  name: "find_due_schedules",
  text: `
    select name, queue, cron, timezone, next_run_at as tick, now() from ticketq.schedules
    where next_run_at < now() + interval '1 second' order by next_run_at`,
};
const tick = {
  name: "tick_schedule",
  text: `select ${installed("tick_schedule")}($1, $2, $3, $4, $5, ('x' || $6)::bit(64)::bigint)`,
};

type Row = Timing & { name: string; queue: string; tick: Instant; now: Instant };

/** Makes the chore that turns ticks into tickets. Each round gives the time until the next tick, if that is soon. */
export function scheduleChore({ db, signals }: Store, log: Log): () => Promise<number> {
  /** Ticks from before this replica could reach the database merge into one. Each later one gets its own ticket. */
  let upSince: Instant | undefined;
  const held = new Set<string>();

  async function fire(row: Row, since: Instant): Promise<boolean> {
    const { name, queue, cron, timezone } = row;
    try {
      await db.run(tick, [
        name,
        cron,
        timezone,
        new Date(row.tick),
        nextTick(row, Math.max(row.tick, since)),
        randomSecret(),
      ]);
      signals.changed(queue);
      held.delete(name);
      return true;
    } catch (error) {
      if (!isRolledBack(error)) throw error;
      if (!held.has(name))
        log.warn(
          { schedule: name, queue, reason: describeError(error).reason },
          "a tick is held until its queue takes it",
        );
      held.add(name);
      return false;
    }
  }

  return async () => {
    const since = upSince ?? only(await db.run<{ now: Instant }>(readClock)).now;
    upSince = undefined;
    let nextMs = Number.POSITIVE_INFINITY;
    for (const row of await db.run<Row>(findNext)) {
      if (row.tick > row.now) nextMs = Math.min(nextMs, row.tick - row.now);
      else if (await fire(row, since)) nextMs = 0;
    }
    upSince = since;
    return nextMs;
  };
}
