import type { Command } from "commander";
import {
  type Client,
  NotCompletedError,
  type Place,
  ResultNotStoredError,
  type Ticket,
  type TicketWorkflow,
} from "../client/index.ts";
import { isFinished } from "../model/states.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { type Cell, print, printJson, printTable } from "./common/output.ts";

interface ShowFlags extends ClientFlags {
  wait?: boolean;
}

export function showCommand(): Command {
  return clientCommand("show", "show one ticket")
    .argument("<id>", "the ticket")
    .option("-w, --wait", "wait until it has finished, and fail unless it was completed")
    .action((id: string, flags: ShowFlags) => withClient(flags, (client) => show(client, id, flags)));
}

async function show(client: Client, id: string, { wait, json }: ShowFlags): Promise<void> {
  let ticket = await client.ticket(id);
  while (wait && ticket && !isFinished(ticket.state)) ticket = await client.ticket(id, { waitMs: 60_000 });
  if (!ticket) throw new Error(`There is no ticket with the id ${id}.`);
  const place = await client.ticketPlace(id);
  // A WATCHER key is not shown the queue, and may not ask what the ticket waits for.
  const workflow = ticket.state === "BLOCKED" && ticket.queue ? await client.ticketWorkflow(id) : null;
  const shown = { ...place, ...ticket, suspension: workflow?.suspension };
  await (json ? printJson(shown) : describe(shown));
  if (wait && ticket.state !== "COMPLETED") throw new NotCompletedError(ticket);
  if (wait && ticket.resultError) throw new ResultNotStoredError(ticket);
}

async function describe({
  payload,
  progress,
  result,
  metadata,
  tags = [],
  childCounts,
  suspension,
  // A WATCHER key is shown none of the fields above but progress and childCounts.
  failures = [],
  ...fields
}: Ticket & Partial<Place & Pick<TicketWorkflow, "suspension">>): Promise<void> {
  const rows: Cell[][] = Object.entries(fields).filter(([, value]) => value !== null);
  if (tags.length > 0) rows.push(["tags", tags.join(", ")]);
  const children = Object.entries(childCounts ?? {}).filter(([, count]) => count > 0);
  if (children.length > 0)
    rows.push(["children", children.map(([state, count]) => `${count} ${state}`).join(", ")]);
  if (suspension?.allChildren) rows.push(["waits for", "its children"]);
  for (const step of suspension?.steps ?? []) rows.push(["waits for", `the children of step ${step}`]);
  for (const signal of suspension?.signals ?? []) rows.push(["waits for", `the signal ${signal}`]);
  if (suspension?.until) rows.push(["waits until", suspension.until]);
  await printTable(rows);
  // These can be far wider than a table.
  for (const [name, value] of Object.entries({ payload, metadata, progress, result })) {
    if (value != null) await print(`${name}: ${JSON.stringify(value)}`);
  }
  for (const { attempt, at, message } of failures)
    await print(`attempt ${attempt} failed at ${at}: ${message}`);
  for (const line of failures.at(-1)?.detail?.split(/\r?\n/) ?? []) await print(`  ${line}`);
}
