import type { Command } from "commander";
import { limits } from "../model/limits.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { note, print, printJson } from "./common/output.ts";

export function logsCommand(): Command {
  return clientCommand("logs", "print what a ticket's workers have logged")
    .argument("<id>", "the ticket")
    .action((id: string, flags: ClientFlags) =>
      withClient(flags, async (client) => {
        const lines = await client.ticketLogs(id, limits.logLines);
        if (!lines) throw new Error(`There is no ticket with the id ${id}.`);
        if (lines.length === 0) note("Nothing has been logged for this ticket.");
        if (flags.json) return printJson(...lines);
        for (const { at, attempt, message } of lines) await print(`${at}  attempt ${attempt}  ${message}`);
      }),
    );
}
