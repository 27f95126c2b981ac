import { type Command, InvalidArgumentError } from "commander";
import type { Client, QueueSetting, QueueSettingsInput } from "../client/index.ts";
import { orderings } from "../model/queue.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { commaList, integer, oneOf } from "./common/flags.ts";
import { jsonFlag } from "./common/json-flag.ts";
import { print, printJson } from "./common/output.ts";
import { noSuchQueue } from "./common/queues.ts";
import {
  changeOf,
  printValues,
  rateLimit,
  type SettingFlags,
  trueOrFalse,
  withSettingFlags,
} from "./common/settings.ts";

interface QueueFlags extends ClientFlags {
  delete?: boolean;
  reset?: QueueSetting[];
}

function reserve(text: string): QueueSettingsInput["reserve"] {
  const [, size, maxPriority] = /^(\d{1,10})\/(-?\d{1,10})$/.exec(text) ?? [];
  if (!maxPriority) throw new InvalidArgumentError("It must be a count and a priority, such as 100/0.");
  return { size: Number(size), maxPriority: Number(maxPriority) };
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
  bands: [
    "json",
    'a list such as [{"name": "urgent", "maxPriority": 0, "weight": 3, "slaMs": 5000}]',
    (text) => jsonFlag("bands", text) as QueueSettingsInput["bands"],
  ],
  leaseMs: ["ms", "the lease of a claim that gives none", integer],
  timeoutMs: ["ms", "the longest that one attempt may run, for tickets that give no limit", integer],
  maxAttempts: ["count", "for new tickets that give none", integer],
  retryDelayMs: ["ms", "the first backoff, which doubles", integer],
  maxRetryDelayMs: ["ms", "the longest backoff", integer],
  retentionSeconds: ["seconds", "how long finished tickets are kept", integer],
  maxSize: ["count", "the most tickets that have yet to be claimed", integer],
  reserve: ["size/priority", "the last places of max-size, for tickets of this priority or lower", reserve],
  concurrency: ["count", "the most claimed tickets", integer],
  rateLimit: ["count/ms", "the most tickets handed out in any window", rateLimit],
  groupMaxSize: ["count", "the max-size of each group that has none of its own", integer],
  groupConcurrency: ["count", "the concurrency of each group that has none of its own", integer],
  groupRateLimit: ["count/ms", "the rate-limit of each group that has none of its own", rateLimit],
  strictGroups: ["true|false", "whether each group's tickets run one at a time, in order", trueOrFalse],
};

export function queueCommand(): Command {
  const command = clientCommand("queue", "show a queue's settings, or change them and create it if need be")
    .argument("<name>", "the queue")
    .option("--delete", "delete it, unless it has unfinished tickets or dead letters");
  return withSettingFlags(command, settings).action((name: string, flags: QueueFlags) => {
    if (flags.delete && changeOf(flags, settings)) command.error("error: give either settings or --delete");
    return withClient(flags, (client) => (flags.delete ? remove : configure)(client, name, flags));
  });
}

async function configure(client: Client, name: string, flags: QueueFlags): Promise<void> {
  const change = changeOf(flags, settings);
  const queue = await (change
    ? client.configureQueue(name, change, { reset: flags.reset })
    : client.queueSettings(name));
  if (!queue) throw noSuchQueue(name);
  await (flags.json
    ? printJson(queue)
    : printValues({ ...queue.settings, bands: queue.bands.length > 0 ? queue.bands : null }));
}

async function remove(client: Client, name: string, { json }: QueueFlags): Promise<void> {
  if (!(await client.deleteQueue(name))) throw noSuchQueue(name);
  await (json ? printJson({ deleted: name }) : print(`Deleted the queue ${name}.`));
}
