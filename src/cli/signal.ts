import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { jsonFlag } from "./common/json-flag.ts";
import { print, printJson } from "./common/output.ts";

export function signalCommand(): Command {
  return clientCommand("signal", "send a signal to a ticket that waits for it, or will")
    .argument("<id>", "the ticket")
    .argument("<name>", "the signal's name; the first value of a name stays")
    .option("--value <json>", "any JSON value")
    .action((id: string, name: string, flags: ClientFlags & { value?: string }) =>
      withClient(flags, async (client) => {
        const ticket = await client.signalTicket(id, name, jsonFlag("value", flags.value));
        await (flags.json
          ? printJson(ticket)
          : print(`Sent the signal. The ticket is ${ticket?.state ?? "deleted"}.`));
      }),
    );
}
