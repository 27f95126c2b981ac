import { Command } from "commander";
import type { Client, ScheduleInput } from "../client/index.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { queueOption } from "./common/flags.ts";
import { jsonFlag } from "./common/json-flag.ts";
import { note, print, printCreated, printJson, printTable } from "./common/output.ts";

export function schedulesCommand(): Command {
  return new Command("schedules")
    .description("list, put and remove schedules, and run one now")
    .addCommand(
      clientCommand("list", "list the schedules").action((flags: ClientFlags) =>
        withClient(flags, (client) => list(client, flags)),
      ),
    )
    .addCommand(putCommand())
    .addCommand(
      clientCommand("remove", "remove a schedule; the tickets that it made stay")
        .argument("<name>", "the schedule")
        .action((name: string, flags: ClientFlags) =>
          withClient(flags, (client) => remove(client, name, flags)),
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

function putCommand(): Command {
  return clientCommand("put", "create a schedule, or replace the one of this name")
    .argument("<name>", "the schedule")
    .argument("<cron>", 'when it ticks, such as "0 9 * * 1-5"')
    .addOption(queueOption())
    .option("--timezone <zone>", "such as Europe/Paris", "UTC")
    .option(
      "--ticket <json>",
      'what it creates, such as {"name": "report", "payload": 1} (default: a ticket of its own name)',
    )
    .action(
      (
        name: string,
        cron: string,
        flags: ClientFlags & { queue: string; timezone: string; ticket?: string },
      ) =>
        withClient(flags, async (client) => {
          const ticket = (jsonFlag("ticket", flags.ticket) ?? { name }) as ScheduleInput["ticket"];
          const schedule = await client.putSchedule({
            name,
            cron,
            queue: flags.queue,
            timezone: flags.timezone,
            ticket,
          });
          await (flags.json
            ? printJson(schedule)
            : print(
                `Stored ${name}, for the queue ${schedule.queue} and the zone ${schedule.timezone}. It next ticks at ${schedule.nextRunAt}.`,
              ));
        }),
    );
}

async function remove(client: Client, name: string, { json }: ClientFlags): Promise<void> {
  if (!(await client.removeSchedule(name))) throw new Error(`There is no schedule named "${name}".`);
  await (json ? printJson({ removed: name }) : print(`Removed ${name}.`));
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
