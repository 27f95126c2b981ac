import type { Client, TicketFilter } from "../../client/index.ts";
import { isTicketId } from "../../model/ticket-id.ts";
import { SearchDocument } from "./generated.ts";
import { read } from "./read.ts";
import type { TicketPage, TicketRow } from "./tickets.ts";

/** One page of a search, which may have run out of time before it found anything. */
export async function readFound(
  client: Client,
  where: TicketFilter,
  after: string | undefined,
  signal: AbortSignal,
): Promise<TicketPage> {
  return (await read(client, SearchDocument, { where, after }, signal)).searchTickets;
}

/** The tickets that have this as their id, tag or key. Those are indexed, so even old ones are found at once. */
export async function readExactMatches(
  client: Client,
  text: string,
  signal: AbortSignal,
): Promise<TicketRow[]> {
  const filters: TicketFilter[] = [
    ...(isTicketId(text) ? [{ ids: [text] }] : []),
    { tag: text },
    { key: text },
  ];
  const pages = await Promise.all(filters.map((where) => readFound(client, where, undefined, signal)));
  return pages.flatMap((page) => page.nodes);
}
