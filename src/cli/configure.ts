import type { Command } from "commander";
import type { Client, QueueSetting, QueueSettingsInput } from "../client/index.ts";
import { orderings } from "../model/queue.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { commaList, integer, oneOf, queueOption } from "./common/flags.ts";
import { printJson } from "./common/output.ts";
import { noSuchQueue } from "./common/queues.ts";
import {
  changeOf,
  printValues,
  rateLimit,
  type SettingFlags,
  trueOrFalse,
  withSettingFlags,
} from "./common/settings.ts";

interface ConfigureFlags extends ClientFlags {
  queue: string;
  reset?: QueueSetting[];
}

const settings: SettingFlags<QueueSettingsInput> = {
  ordering: ["ordering", orderings.join(", ").toLowerCase(), oneOf(orderings)],
  agingMs: ["ms", "under aging, the wait that is worth one priority", integer],
  payloadPath: [
    "steps",
    "under payload, where the number is, with commas between",
    (text) => commaList(String)(text),
  ],
  payloadDescending: ["true|false", "under payload, whether the highest goes first", trueOrFalse],
  leaseMs: ["ms", "the lease of a claim that gives none", integer],
  timeoutMs: ["ms", "the longest that one attempt may run, for tickets that give no limit", integer],
  maxAttempts: ["count", "for new tickets that give none", integer],
  retryDelayMs: ["ms", "the first backoff, which doubles", integer],
  maxRetryDelayMs: ["ms", "the longest backoff", integer],
  retentionSeconds: ["seconds", "how long finished tickets are kept", integer],
  maxSize: ["count", "the most tickets that have yet to be claimed", integer],
  concurrency: ["count", "the most claimed tickets", integer],
  rateLimit: ["count/ms", "the most tickets handed out in any window", rateLimit],
  groupMaxSize: ["count", "the max-size of each group that has none of its own", integer],
  groupConcurrency: ["count", "the concurrency of each group that has none of its own", integer],
  groupRateLimit: ["count/ms", "the rate-limit of each group that has none of its own", rateLimit],
  strictGroups: ["true|false", "whether each group's tickets run one at a time, in order", trueOrFalse],
};

export function configureCommand(): Command {
  const command = clientCommand(
    "configure",
    "show a queue's settings, or change them and create it if need be",
  ).addOption(queueOption());
  return withSettingFlags(command, settings).action((flags: ConfigureFlags) =>
    withClient(flags, (client) => configure(client, flags)),
  );
}

async function configure(client: Client, flags: ConfigureFlags): Promise<void> {
  const change = changeOf(flags, settings);
  const queue = await (change
    ? client.configureQueue(flags.queue, change, { reset: flags.reset })
    : client.queueSettings(flags.queue));
  if (!queue) throw noSuchQueue(flags.queue);
  await (flags.json ? printJson(queue) : printValues(queue.settings));
}
