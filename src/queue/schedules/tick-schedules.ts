import { Backoffs } from "../../db/backoffs.ts";
import { readClock } from "../../db/clock.ts";
import { onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { hex, instant, text } from "../../db/sql-types.ts";
import type { Log } from "../../model/log.ts";
import { nextTick, type Timing } from "../../model/next-tick.ts";
import type { Instant } from "../../model/ticket.ts";
import { randomSecret } from "../dispatch/random-hex.ts";
import type { Store } from "../dispatch/store.ts";

/**
 * If a queue has no room for one schedule's tick, it has none for its other schedules' either, unless those may
 * use its reserve. Schedules that are alike in this form a lane. Lanes take turns, fifty ticks each in a round.
 */
const findNext = {
  name: "find_due_schedules",
  text: `
    select * from (
      select s.name, queue, lane, cron, timezone, next_run_at as tick, now(),
        row_number() over (partition by lane order by next_run_at) as turn
      from ticketq.schedules s
      cross join concat(queue, ' ', priority > (
        select (reserve -> 'maxPriority')::integer from ticketq.queues where name = queue collate "C")) lane
      where next_run_at < now() + interval '1 second' and s.name <> all($1) and lane <> all($2)
    ) due
    where turn <= 50 order by turn, tick`,
};
const tickSchedule = defineFunction(
  "tick_schedule",
  { schedule: text, seenCron: text, seenTimezone: text, tick: instant, nextTick: instant, secret: hex },
  { refusal: column<string | null>() },
);

type Row = Timing & { name: string; queue: string; lane: string; tick: Instant; now: Instant };

/** Makes the task that turns ticks into tickets. Each round gives the time until the next tick, if that is soon. */
export function scheduleTicker({ db, notifier }: Store, log: Log): () => Promise<number> {
  /** Ticks from before this replica could reach the database merge into one. Each later one gets its own ticket. */
  let upSince: Instant | undefined;
  const schedules = new Backoffs(log, "a schedule cannot tick");
  const lanes = new Backoffs(log, "a tick is held until its queue takes it");

  /** Gives whether the tick is no longer due. */
  async function fire(row: Row, since: Instant): Promise<boolean> {
    const { name, queue, lane, cron, timezone } = row;
    if (lanes.isPaused(lane)) return false;
    const fields = { schedule: name, queue };
    const answer = await schedules.attempt(name, fields, async () => {
      const next = nextTick(row, Math.max(row.tick, since));
      const seen = { schedule: name, seenCron: cron, seenTimezone: timezone, tick: row.tick };
      return onlyRow(await db.call(tickSchedule({ ...seen, nextTick: next, secret: randomSecret() })));
    });
    if (!answer) return false;
    if (answer.refusal !== null) {
      lanes.failed(lane, fields, answer.refusal);
      return false;
    }
    lanes.succeeded(lane);
    notifier.changed(queue);
    return true;
  }

  return async () => {
    const since = upSince ?? (await readClock(db.kysely));
    upSince = undefined;
    let nextMs = Number.POSITIVE_INFINITY;
    for (const row of await db.run<Row>(findNext, [schedules.paused(), lanes.paused()])) {
      if (row.tick > row.now) nextMs = Math.min(nextMs, row.tick - row.now);
      // A schedule that has just been paused makes way for those behind it in its lane.
      else if ((await fire(row, since)) || schedules.isPaused(row.name)) nextMs = 0;
    }
    upSince = since;
    return nextMs;
  };
}
