import type { Command } from "commander";
import type { Client, GroupSetting, GroupSettingsInput } from "../client/index.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { integer, queueOption } from "./common/flags.ts";
import { printJson } from "./common/output.ts";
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
  const command = clientCommand("group", "show a group's counts and settings, or change its settings")
    .argument("<name>", "the group")
    .addOption(queueOption());
  return withSettingFlags(command, settings).action((name: string, flags: GroupFlags) =>
    withClient(flags, (client) => group(client, name, flags)),
  );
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
