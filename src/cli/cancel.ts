import type { Command } from "commander";
import { bulkCommand } from "./common/bulk.ts";

export function cancelCommand(): Command {
  return bulkCommand({
    name: "cancel",
    description: "cancel unfinished tickets",
    done: "Cancelled",
    states: ["SCHEDULED", "WAITING", "CLAIMED"],
    apply: (client, selection) => client.cancelTickets(selection),
  });
}
