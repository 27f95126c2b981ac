import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { jsonFlag } from "./common/json-flag.ts";
import { print, printJson } from "./common/output.ts";

export function updateCommand(): Command {
  return clientCommand("update", "replace the payload of a dead letter, or of a ticket that waits")
    .argument("<id>", "the ticket")
    .requiredOption("--payload <json>", "any JSON value")
    .action((id: string, flags: ClientFlags & { payload: string }) =>
      withClient(flags, async (client) => {
        const ticket = await client.updateTicket(id, { payload: jsonFlag("payload", flags.payload) });
        const next = ticket?.state === "FAILED" ? ` To run it: ticketq requeue -q ${ticket.queue} ${id}` : "";
        await (flags.json ? printJson(ticket) : print(`Updated the payload.${next}`));
      }),
    );
}
