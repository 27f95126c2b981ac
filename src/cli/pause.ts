import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { queueOption } from "./common/flags.ts";
import { print, printJson } from "./common/output.ts";
import { requireQueue } from "./common/queues.ts";

export function pauseCommand(): Command {
  return clientCommand("pause", "stop handing out a queue's tickets; it still takes new ones")
    .addOption(queueOption())
    .action((flags: ClientFlags & { queue: string }) =>
      withClient(flags, async (client) => {
        await requireQueue(client, flags.queue);
        const queue = await client.pauseQueue(flags.queue);
        await (flags.json ? printJson(queue) : print(`Paused ${queue.name}.`));
      }),
    );
}
