import { LRUCache } from "lru-cache";
import { checkText } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { nextTick, type Timing } from "../../model/next-tick.ts";
import { checkTimeZone } from "./time-zones.ts";

/** Whether a step follows something other than a range or a star, as in `0/15`. Release 0.1 cannot read that. */
export function hasStepWithoutRange(cron: string): boolean {
  return /(^|[\s,])\w*\//.test(cron);
}

/** Asking about a zone is slow, and a list of schedules asks about the same few many times. */
const zoneProblems = new LRUCache<string, { problem: string | null }>({
  max: 1000,
  memoMethod(timeZone) {
    try {
      new Intl.DateTimeFormat("en", { timeZone });
      return { problem: null };
    } catch {
      return { problem: `This replica's Node does not know the time zone ${JSON.stringify(timeZone)}.` };
    }
  },
});

/** Why this replica cannot read a stored schedule. Versions of Node differ in the zones that they know. */
export function problemWithTiming({ timezone }: Timing): string | null {
  return zoneProblems.memo(timezone).problem;
}

export function checkTiming(timing: Timing): void {
  checkText("cron", timing.cron);
  checkText("timezone", timing.timezone);
  checkTimeZone(timing.timezone);
  try {
    // croner would take a date for a job that runs once.
    if (timing.cron.includes(":")) throw new Error("it looks like a date");
    if (!nextTick(timing, 0)) throw new Error("it never comes round");
  } catch (error) {
    const reason = error instanceof Error ? error.message.replace(/^CronPattern: |\.$/g, "") : error;
    throw badInput("cron", `${JSON.stringify(timing.cron)} is not a cron expression: ${reason}`);
  }
}
