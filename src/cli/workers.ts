import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { queueOption } from "./common/flags.ts";
import { note, printJson, printTable } from "./common/output.ts";
import { noSuchQueue } from "./common/queues.ts";

export function workersCommand(): Command {
  return clientCommand(
    "workers",
    "list the workers that hold a queue's tickets, or have asked for some lately",
  )
    .addOption(queueOption())
    .action((flags: ClientFlags & { queue: string }) =>
      withClient(flags, async (client) => {
        const workers = await client.workers(flags.queue);
        if (!workers) throw noSuchQueue(flags.queue);
        if (workers.length === 0) return note("No named worker has been seen in the last minute.");
        if (flags.json) return printJson(...workers);
        await printTable([
          ["name", "claimed", "last seen"],
          ...workers.map(({ name, claimed, lastSeenAt }) => [name, claimed, lastSeenAt]),
        ]);
      }),
    );
}
