import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { queueOption } from "./common/flags.ts";
import { print, printJson } from "./common/output.ts";
import { requireQueue } from "./common/queues.ts";

export const pauseCommand = (): Command =>
  switchCommand("pause", "stop handing out a queue's tickets; it still takes new ones", "Paused");

export const resumeCommand = (): Command =>
  switchCommand("resume", "hand out a paused queue's tickets again", "Resumed");

function switchCommand(name: "pause" | "resume", description: string, done: string): Command {
  return clientCommand(name, description)
    .addOption(queueOption())
    .action((flags: ClientFlags & { queue: string }) =>
      withClient(flags, async (client) => {
        await requireQueue(client, flags.queue);
        const queue = await client[`${name}Queue`](flags.queue);
        await (flags.json ? printJson(queue) : print(`${done} ${queue.name}.`));
      }),
    );
}
