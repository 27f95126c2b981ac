import type { Client, TicketFilter, TicketState } from "../../client/index.ts";
import {
  type PageData,
  PageDocument,
  type TicketData,
  TicketDocument,
  type ValuesData,
  ValuesDocument,
} from "./generated.ts";
import { read } from "./read.ts";

export type TicketPage = PageData["tickets"];
export type TicketRow = TicketPage["nodes"][number];
export type Ticket = NonNullable<TicketData["ticket"]>;

export interface Listing {
  queue: string;
  state: TicketState;
  where: TicketFilter;
}

export async function readPage(
  client: Client,
  listing: Listing,
  after: string | undefined,
  signal: AbortSignal,
): Promise<TicketPage> {
  const variables = { ...listing, after, errors: listing.state === "FAILED" };
  return (await read(client, PageDocument, variables, signal)).tickets;
}

export async function readTicket(client: Client, id: string, signal: AbortSignal): Promise<Ticket | null> {
  return (await read(client, TicketDocument, { id }, signal)).ticket;
}

export async function readValues(
  client: Client,
  id: string,
  signal: AbortSignal,
): Promise<ValuesData["ticket"]> {
  return (await read(client, ValuesDocument, { id }, signal)).ticket;
}
