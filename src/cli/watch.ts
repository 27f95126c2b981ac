import type { Command } from "commander";
import type { Client, TicketEventKind } from "../client/index.ts";
import { eventKinds } from "../model/ticket.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { commaList, oneOf, queueOption } from "./common/flags.ts";
import { messageOf, note, print, printJson } from "./common/output.ts";

interface WatchFlags extends ClientFlags {
  queue: string;
  kinds?: TicketEventKind[];
  after?: string;
}

export function watchCommand(): Command {
  return clientCommand("watch", "print a queue's events as they happen")
    .addOption(queueOption())
    .option(
      "--kinds <kinds>",
      `only some of ${eventKinds.join(", ").toLowerCase()}`,
      commaList(oneOf(eventKinds)),
    )
    .option("--after <cursor>", "go on from the cursor of an event that --json printed")
    .action((flags: WatchFlags) => withClient(flags, (client) => watch(client, flags)));
}

const onError = (error: unknown): void => note(`ticketq: ${messageOf(error)} Trying again.`);

async function watch(client: Client, { queue, kinds, after, json }: WatchFlags): Promise<void> {
  // Asked even with --after, since a subscription to a wrong address would retry for ever.
  const now = await client.eventCursor(queue);
  note(`Watching ${queue}.`);
  for await (const event of client.ticketEvents({ queue, kinds, after: after ?? now, onError })) {
    await (json ? printJson(event) : print(`${event.at}  ${event.ticketId}  ${event.kind}`));
  }
}
