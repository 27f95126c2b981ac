import type { Command } from "commander";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { queueOption } from "./common/flags.ts";
import { print, printJson } from "./common/output.ts";
import { requireQueue } from "./common/queues.ts";

export const pauseCommand = (): Command =>
  switchCommand(
    "pause",
    "stop handing out the tickets of a queue or group; it still takes new ones",
    "Paused",
  );

export const resumeCommand = (): Command =>
  switchCommand("resume", "hand out the tickets of a paused queue or group again", "Resumed");

function switchCommand(name: "pause" | "resume", description: string, done: string): Command {
  return clientCommand(name, description)
    .addOption(queueOption())
    .option("--group <group>", "only this group")
    .action((flags: ClientFlags & { queue: string; group?: string }) =>
      withClient(flags, async (client) => {
        await requireQueue(client, flags.queue);
        if (flags.group !== undefined) {
          const group = await client.configureGroup(flags.queue, flags.group, { paused: name === "pause" });
          return flags.json ? printJson(group) : print(`${done} the group ${group.name} of ${flags.queue}.`);
        }
        const queue = await client[`${name}Queue`](flags.queue);
        return flags.json ? printJson(queue) : print(`${done} ${queue.name}.`);
      }),
    );
}
