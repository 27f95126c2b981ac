import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { positive, queueOption } from "./common/flags.ts";
import { note, printJson, printTable } from "./common/output.ts";
import { noSuchQueue } from "./common/queues.ts";

export function failuresCommand(): Command {
  return clientCommand("failures", "count a queue's dead letters by the reason that they failed")
    .addOption(queueOption())
    .option("-n, --limit <count>", "the most reasons to list", positive, 20)
    .action((flags: ClientFlags & { queue: string; limit: number }) =>
      withClient(flags, async (client) => {
        const groups = await client.failureGroups(flags.queue, flags.limit);
        if (!groups) throw noSuchQueue(flags.queue);
        if (groups.length === 0) return note("There are no dead letters.");
        if (flags.json) return printJson(...groups);
        await printTable([
          ["count", "last", "reason"],
          ...groups.map(({ count, lastAt, reason }) => [count, lastAt, reason]),
        ]);
      }),
    );
}
