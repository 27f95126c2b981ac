import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { queueOption } from "./common/flags.ts";
import { print, printJson } from "./common/output.ts";
import { requireQueue } from "./common/queues.ts";

export function resumeCommand(): Command {
  return clientCommand("resume", "hand out a paused queue's tickets again")
    .addOption(queueOption())
    .action((flags: ClientFlags & { queue: string }) =>
      withClient(flags, async (client) => {
        await requireQueue(client, flags.queue);
        const queue = await client.resumeQueue(flags.queue);
        await (flags.json ? printJson(queue) : print(`Resumed ${queue.name}.`));
      }),
    );
}
