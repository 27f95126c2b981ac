import type { Command } from "commander";
import { bulkCommand } from "./common/bulk.ts";

export function rescheduleCommand(): Command {
  return bulkCommand<{ runAt?: string }>({
    name: "reschedule",
    description: "make tickets due now, or at another time",
    done: "Rescheduled",
    states: ["SCHEDULED", "WAITING"],
    apply: (client, selection, { runAt }) => client.rescheduleTickets({ ...selection, runAt }),
  }).option("--run-at <time>", "an RFC 3339 time (default: now)");
}
