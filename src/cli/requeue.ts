import type { Command } from "commander";
import { finishedStates } from "../model/states.ts";
import { bulkCommand } from "./common/bulk.ts";

export function requeueCommand(): Command {
  return bulkCommand({
    name: "requeue",
    description: "put finished tickets back in their old place",
    done: "Requeued",
    states: finishedStates,
    apply: (client, selection) => client.requeueTickets(selection),
  });
}
