import type { Command } from "commander";
import { unfinishedStates } from "../model/states.ts";
import { bulkCommand } from "./common/bulk.ts";

export function cancelCommand(): Command {
  return bulkCommand({
    name: "cancel",
    description: "cancel unfinished tickets",
    done: "Cancelled",
    states: unfinishedStates,
    apply: (client, selection) => client.cancelTickets(selection),
  });
}
