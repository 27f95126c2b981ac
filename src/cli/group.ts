import type { Command } from "commander";
import type { Client, GroupSetting, GroupSettingsInput } from "../client/index.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { integer, queueOption } from "./common/flags.ts";
import { note, printJson, printTable, seconds } from "./common/output.ts";
import { noSuchQueue, requireQueue } from "./common/queues.ts";
import { changeOf, printValues, rateLimit, type SettingFlags, withSettingFlags } from "./common/settings.ts";

interface GroupFlags extends ClientFlags {
  queue: string;
  reset?: GroupSetting[];
}

const settings: SettingFlags<GroupSettingsInput> = {
  weight: ["weight", "its share of a fair queue, from 1 to 1000", integer],
  concurrency: ["count", "the most claimed tickets", integer],
  rateLimit: ["count/ms", "the most tickets handed out in any window", rateLimit],
  maxSize: ["count", "the most tickets that have yet to be claimed", integer],
};

export function groupCommand(): Command {
  const command = clientCommand("group", "list a queue's groups, show one, or change its settings")
    .argument("[name]", "the group; without it, the paused and the largest ones are listed")
    .addOption(queueOption());
  return withSettingFlags(command, settings).action((name: string | undefined, flags: GroupFlags) => {
    if (name === undefined && changeOf(flags, settings)) command.error("error: name the group to change");
    return withClient(flags, (client) =>
      name === undefined ? list(client, flags) : group(client, name, flags),
    );
  });
}

async function list(client: Client, { queue, json }: GroupFlags): Promise<void> {
  const groups = await client.groups(queue);
  if (!groups) throw noSuchQueue(queue);
  if (groups.length === 0) return note("No group has waiting tickets or settings of its own.");
  if (json) return printJson(...groups);
  await printTable([
    ["group", "waiting", "claimed", "oldest wait", "weight", "concurrency"],
    ...groups.map(({ name, paused, waiting, claimed, oldestWaitMs, weight, concurrency }) => [
      paused ? `${name} (paused)` : name,
      waiting,
      claimed,
      seconds(oldestWaitMs),
      weight,
      concurrency,
    ]),
  ]);
}

async function group(client: Client, name: string, flags: GroupFlags): Promise<void> {
  const { queue, reset } = flags;
  const change = changeOf(flags, settings);
  if (change) await requireQueue(client, queue);
  const found = await (change
    ? client.configureGroup(queue, name, change, { reset })
    : client.group(queue, name));
  if (!found) throw noSuchQueue(queue);
  const { blockedBy: blocker } = found;
  const blockedBy = blocker && `${blocker.id} (${blocker.name}, ${blocker.state.toLowerCase()})`;
  await (flags.json ? printJson(found) : printValues({ ...found, blockedBy }));
}
