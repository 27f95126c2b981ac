import type { Command } from "commander";
import type { Client, Ticket } from "../client/index.ts";
import { limits } from "../model/limits.ts";
import { isFinished } from "../model/states.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { note, print, printJson } from "./common/output.ts";

interface LogFlags extends ClientFlags {
  follow?: boolean;
}

/** Workers send their lines four times a second. */
const followEveryMs = 250;

export function logsCommand(): Command {
  return clientCommand("logs", "print what a ticket's workers have logged")
    .argument("<id>", "the ticket")
    .option("-f, --follow", "go on printing new lines until the ticket has finished")
    .action((id: string, flags: LogFlags) => withClient(flags, (client) => logs(client, id, flags)));
}

async function logs(client: Client, id: string, { follow, json }: LogFlags): Promise<void> {
  let last = 0;
  async function printNewLines(): Promise<void> {
    const lines = await client.ticketLogs(id, limits.logLines, last);
    if (!lines) throw new Error(`There is no ticket with the id ${id}.`);
    const missed = (lines[0]?.number ?? 0) - last - 1;
    if (missed > 0) note(`${missed} earlier lines are no longer kept.`);
    if (json) await printJson(...lines);
    else for (const { at, attempt, message } of lines) await print(`${at}  attempt ${attempt}  ${message}`);
    last = lines.at(-1)?.number ?? last;
  }

  await printNewLines();
  for (let goesOn = follow; goesOn;) {
    // The state is read first, so that the lines which are read after it include the very last.
    const { ticket } = await client.request<{ ticket: Pick<Ticket, "state"> | null }>(
      "query ($id: ID!, $waitMs: Int!) { ticket(id: $id, waitMs: $waitMs) { state } }",
      { id, waitMs: followEveryMs },
    );
    if (!ticket) return note("The ticket has been deleted.");
    await printNewLines();
    goesOn = !isFinished(ticket.state);
  }
  if (last === 0) note("Nothing has been logged for this ticket.");
}
