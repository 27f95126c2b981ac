import type { Command } from "commander";
import { unfinishedStates } from "../model/states.ts";
import { bulkCommand } from "./common/bulk.ts";
import { integer } from "./common/flags.ts";

export function reprioritizeCommand(): Command {
  return bulkCommand<{ to: number }>({
    name: "reprioritize",
    description: "give unfinished tickets another priority",
    done: "Reprioritized",
    states: unfinishedStates,
    apply: (client, selection, { to }) => client.reprioritizeTickets({ ...selection, priority: to }),
  }).requiredOption("--to <priority>", "the new priority; lower is served first", integer);
}
