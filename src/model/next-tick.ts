import { Cron } from "croner";
import type { Instant } from "./ticket.ts";

export interface Timing {
  cron: string;
  timezone: string;
}

/** In crontab(5), a day must match both day fields if either starts with a star, and otherwise just one of them. */
export function needsBothDays(cron: string): boolean {
  const fields = cron.trim().split(/\s+/);
  const [dayOfMonth, , dayOfWeek] = fields.slice(fields.length > 5 ? 3 : 2);
  return [dayOfMonth, dayOfWeek].some((field) => field?.startsWith("*"));
}

/** The first tick after a moment, or null when there is none. */
export function nextTick({ cron, timezone }: Timing, after: Instant): Date | null {
  return new Cron(cron, { timezone, sloppyRanges: true, domAndDow: needsBothDays(cron) }).nextRun(
    new Date(after),
  );
}
