import type { Command } from "commander";
import type { Client, Ticket, TicketPage, TicketState } from "../client/index.ts";
import { ticketStates } from "../model/states.ts";
import { type ClientFlags, clientCommand, refuseStrayKey, withClient } from "./common/connect.ts";
import { type FilterFlags, filterOf, withFilter } from "./common/filter.ts";
import { queueOption, stateOption } from "./common/flags.ts";
import { type Cell, note, preview } from "./common/output.ts";
import { type PageFlags, printPages, withLimit } from "./common/pages.ts";
import { requireQueue } from "./common/queues.ts";

interface ListFlags extends ClientFlags, FilterFlags, PageFlags {
  queue: string;
  state: TicketState;
}

export function listCommand(): Command {
  const command = clientCommand("list", "look at tickets without taking them, the next to be served first")
    .addOption(queueOption())
    .addOption(stateOption(ticketStates).default("WAITING", "waiting"));
  return withFilter(withLimit(command)).action(async (flags: ListFlags) => {
    await refuseStrayKey(flags);
    await withClient(flags, (client) => list(client, flags));
  });
}

async function list(client: Client, flags: ListFlags): Promise<void> {
  const { queue, state } = flags;
  const where = filterOf(flags);
  const read = (first: number, after: string | null): Promise<TicketPage> =>
    client.tickets({ queue, state, where, first, after });
  if (await printPages(read, ["id", "name", "priority", "attempt", "created", "payload"], row, flags)) return;
  await requireQueue(client, queue);
  note(`No ${state.toLowerCase()} tickets match.`);
}

function row({ id, name, priority, attempt, maxAttempts, createdAt, payload }: Ticket): Cell[] {
  return [id, name, priority, `${attempt}/${maxAttempts}`, createdAt, preview(payload, 30)];
}
