import type { Command } from "commander";
import { isFinished } from "../model/states.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { jsonFlag } from "./common/json-flag.ts";
import { note, print, printJson } from "./common/output.ts";

export function signalCommand(): Command {
  return clientCommand("signal", "send a signal to a ticket that waits for it, or will")
    .argument("<id>", "the ticket")
    .argument("<name>", "the signal's name; the first value of a name stays")
    .option("--value <json>", "any JSON value")
    .action((id: string, name: string, flags: ClientFlags & { value?: string }) =>
      withClient(flags, async (client) => {
        const value = jsonFlag("value", flags.value);
        const before = await client.ticketWorkflow(id);
        const ticket = await client.signalTicket(id, name, value);
        if (before?.signals.some((signal) => signal.name === name))
          note("The ticket had this signal already, and its first value stays.");
        else if (ticket && isFinished(ticket.state))
          note("The ticket has finished, so the signal wakes nothing.");
        await (flags.json ? printJson(ticket) : print(`The ticket is ${ticket?.state ?? "deleted"}.`));
      }),
    );
}
