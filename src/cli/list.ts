import type { Command } from "commander";
import type { Client, Ticket, TicketPage, TicketState } from "../client/index.ts";
import { limits } from "../model/limits.ts";
import { ticketStates } from "../model/states.ts";
import { type ClientFlags, clientCommand, refuseStrayKey, withClient } from "./common/connect.ts";
import {
  type FilterFlags,
  filterOf,
  positive,
  queueOption,
  stateOption,
  withFilter,
} from "./common/flags.ts";
import { type Cell, note, preview, printJson, printTable } from "./common/output.ts";
import { requireQueue } from "./common/queues.ts";

interface ListFlags extends ClientFlags, FilterFlags {
  queue: string;
  state: TicketState;
  limit: number;
  all?: boolean;
}

/** Pages grow, since each page of a FAIR queue goes over the part of the line before it. */
const firstPageSize = 500;

export function listCommand(): Command {
  const command = clientCommand("list", "look at tickets without taking them, the next to be served first")
    .addOption(queueOption())
    .addOption(stateOption(ticketStates).default("WAITING", "waiting"))
    .option("-n, --limit <count>", "the most to list", positive, 50)
    .option("--all", "list without a limit");
  return withFilter(command).action(async (flags: ListFlags) => {
    await refuseStrayKey(flags);
    await withClient(flags, (client) => list(client, flags));
  });
}

async function list(client: Client, flags: ListFlags): Promise<void> {
  const { queue, state } = flags;
  let left = flags.all ? Number.POSITIVE_INFINITY : flags.limit;
  let after: string | null = null;
  for (let pageSize = firstPageSize; left > 0; pageSize = Math.min(2 * pageSize, limits.listItems)) {
    const first = Math.min(left, pageSize);
    const { nodes, pageInfo }: TicketPage = await client.tickets({
      queue,
      state,
      where: filterOf(flags),
      first,
      after,
    });
    if (nodes.length === 0 && after === null) {
      await requireQueue(client, queue);
      return note(`No ${state.toLowerCase()} tickets match.`);
    }
    if (flags.json) await printJson(...nodes);
    else await printTable([["id", "name", "priority", "attempt", "created", "payload"], ...nodes.map(row)]);
    if (!pageInfo.hasNextPage) return;
    left -= nodes.length;
    after = pageInfo.endCursor;
  }
  note("There are more: use --limit or --all.");
}

function row({ id, name, priority, attempt, maxAttempts, createdAt, payload }: Ticket): Cell[] {
  return [id, name, priority, `${attempt}/${maxAttempts}`, createdAt, preview(payload, 30)];
}
