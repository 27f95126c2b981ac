import { Command } from "commander";
import type { Client } from "../client/index.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { note, printCreated, printJson, printTable } from "./common/output.ts";

export function schedulesCommand(): Command {
  return new Command("schedules")
    .description("list schedules, and run one now")
    .addCommand(
      clientCommand("list", "list the schedules").action((flags: ClientFlags) =>
        withClient(flags, (client) => list(client, flags)),
      ),
    )
    .addCommand(
      clientCommand("run", "create a schedule's ticket now, and print its id")
        .argument("<name>", "the schedule")
        .action((name: string, flags: ClientFlags) =>
          withClient(flags, async (client) => printCreated(await client.runSchedule(name), flags)),
        ),
    );
}

async function list(client: Client, { json }: ClientFlags): Promise<void> {
  const schedules = await client.schedules();
  if (schedules.length === 0) return note("There are no schedules.");
  if (json) return printJson(...schedules);
  await printTable([
    ["name", "queue", "cron", "timezone", "next"],
    ...schedules.map(({ name, queue, cron, timezone, nextRunAt, error }) => [
      name,
      queue,
      cron,
      timezone,
      error ?? nextRunAt ?? "never",
    ]),
  ]);
}
