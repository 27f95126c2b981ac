import type { Command } from "commander";
import { bulkCommand } from "./common/bulk.ts";

export function frontCommand(): Command {
  return bulkCommand({
    name: "front",
    description: "make tickets due, and move them to the front of the line",
    done: "Moved",
    states: ["SCHEDULED", "WAITING"],
    apply: (client, selection) => client.moveTicketsToFront(selection),
  });
}
