import { Cron } from "croner";
import { checkText } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import type { Instant } from "../../model/ticket.ts";

export interface Timing {
  cron: string;
  timezone: string;
}

/** The first tick after a moment, or null when there is none. */
export function nextTick({ cron, timezone }: Timing, after: Instant): Date | null {
  return new Cron(cron, { timezone }).nextRun(new Date(after));
}

export function checkTiming(timing: Timing): void {
  checkText("cron", timing.cron);
  checkText("timezone", timing.timezone);
  try {
    new Intl.DateTimeFormat("en", { timeZone: timing.timezone });
  } catch {
    throw badInput("timezone", `${JSON.stringify(timing.timezone)} is not a time zone, such as Europe/Paris`);
  }
  try {
    // croner would take a date for a job that runs once.
    if (timing.cron.includes(":")) throw new Error("it looks like a date");
    if (!nextTick(timing, 0)) throw new Error("it never comes round");
  } catch (error) {
    const reason = error instanceof Error ? error.message.replace(/^CronPattern: |\.$/g, "") : error;
    throw badInput("cron", `${JSON.stringify(timing.cron)} is not a cron expression: ${reason}`);
  }
}
