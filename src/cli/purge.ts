import type { Command } from "commander";
import { ticketStates } from "../model/states.ts";
import { bulkCommand } from "./common/bulk.ts";

export function purgeCommand(): Command {
  return bulkCommand({
    name: "purge",
    description: "delete tickets for good",
    done: "Deleted",
    states: ticketStates,
    apply: (client, selection) => client.purgeTickets(selection),
  });
}
