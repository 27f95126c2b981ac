import type { Command } from "commander";
import type { Client, Ticket, TicketPage } from "../client/index.ts";
import { filterOfSearch } from "../client/search-text.ts";
import { type ClientFlags, clientCommand, refuseStrayKey, withClient } from "./common/connect.ts";
import { type FilterFlags, filterOf, withFilter } from "./common/filter.ts";
import { type Cell, note, preview } from "./common/output.ts";
import { type PageFlags, printPages, withLimit } from "./common/pages.ts";
import { requireQueue } from "./common/queues.ts";

interface SearchFlags extends ClientFlags, FilterFlags, PageFlags {
  queue?: string;
}

export function searchCommand(): Command {
  const command = clientCommand("search", "find tickets in any state and queue, the newest first")
    .argument(
      "[keyword]",
      "the start of an id; a key, group or tag; text in the name, payload or last failure; or JSON that the payload contains",
    )
    .option("-q, --queue <name>", "only this queue");
  return withFilter(withLimit(command)).action(async (keyword: string | undefined, flags: SearchFlags) => {
    if (keyword?.trim() === "") command.error("error: the keyword is empty");
    await refuseStrayKey(flags);
    await withClient(flags, (client) => search(client, keyword?.trim(), flags));
  });
}

async function search(client: Client, keyword: string | undefined, flags: SearchFlags): Promise<void> {
  const { queue } = flags;
  const where = { ...(keyword !== undefined && filterOfSearch(keyword)), ...filterOf(flags) };
  const read = (first: number, after: string | null): Promise<TicketPage> =>
    client.searchTickets({ queue, where, first, after });
  if (await printPages(read, ["id", "queue", "state", "name", "created", "payload"], row, flags)) return;
  if (queue !== undefined) await requireQueue(client, queue);
  note("No tickets match.");
}

function row({ id, queue, state, name, createdAt, payload }: Ticket): Cell[] {
  return [id, queue, state.toLowerCase(), name, createdAt, preview(payload, 30)];
}
