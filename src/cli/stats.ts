import type { Command } from "commander";
import type { Client, QueueStats } from "../client/index.ts";
import { countName, ticketStates } from "../model/states.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { note, print, printJson, printTable, seconds } from "./common/output.ts";
import { noSuchQueue } from "./common/queues.ts";

interface StatsFlags extends ClientFlags {
  queue?: string;
}

const columns = ticketStates.map(countName);

export function statsCommand(): Command {
  return clientCommand("stats", "show each queue's counts and oldest wait")
    .option("-q, --queue <name>", "only this queue, with its bands and largest groups")
    .action((flags: StatsFlags) => withClient(flags, (client) => stats(client, flags)));
}

async function stats(client: Client, { queue, json }: StatsFlags): Promise<void> {
  const queues = queue === undefined ? await client.allQueueStats() : [await statsOf(client, queue)];
  if (!queues[0]) return note("There are no queues yet. `ticketq create hello` makes the first.");
  if (json) return printJson(...queues);
  await printTable([
    ["queue", ...columns, "oldest wait"],
    ...queues.map(({ name, paused, counts, oldestWaitMs }) => [
      paused ? `${name} (paused)` : name,
      ...columns.map((state) => counts[state]),
      seconds(oldestWaitMs),
    ]),
  ]);
  if (queue !== undefined) await printDetails(queues[0]);
}

async function statsOf(client: Client, queue: string): Promise<QueueStats> {
  const found = await client.queueStats(queue);
  if (!found) throw noSuchQueue(queue);
  return found;
}

async function printDetails({ bands, topGroups }: QueueStats): Promise<void> {
  if (bands.length > 0) {
    await print("");
    await printTable([
      ["band", "weight", "waiting", "oldest wait", "SLA"],
      ...bands.map(({ name, weight, waiting, oldestWaitMs, slaMs, breachingSla }) => [
        name,
        weight,
        waiting,
        seconds(oldestWaitMs),
        seconds(slaMs) + (breachingSla ? ", breached" : ""),
      ]),
    ]);
  }
  if (topGroups.length > 0) {
    await print("");
    await printTable([["group", "waiting"], ...topGroups.map(({ group, waiting }) => [group, waiting])]);
  }
}
