import type { Client, TicketFilter, TicketState } from "../../client/index.ts";
import { isTicketId } from "../../model/ticket-id.ts";
import {
  PageDocument,
  type PageFields,
  type RowFields,
  type StepValuesData,
  StepValuesDocument,
  TicketChangesDocument,
  type TicketData,
  TicketDocument,
  type ValuesData,
  ValuesDocument,
} from "./generated.ts";
import { read, subscribe } from "./read.ts";

export type TicketPage = PageFields;
export type TicketRow = RowFields;
export type Ticket = NonNullable<TicketData["ticket"]>;

export interface Listing {
  queue: string;
  state: TicketState;
  where: TicketFilter;
}

/** What a change applies to. */
export interface Target {
  /** Its state is sent even beside ids, so that a ticket which has moved on since it was shown is left alone. */
  listing: Listing;
  /** The tickets that it names by id, as they were shown. */
  tickets?: Pick<TicketRow, "id" | "name" | "priority">[];
}

export async function readPage(
  client: Client,
  listing: Listing,
  after: string | undefined,
  signal: AbortSignal,
): Promise<TicketPage> {
  return (await read(client, PageDocument, { ...listing, after }, signal)).tickets;
}

/** Text that is no id at all names no ticket either. */
export async function readTicket(client: Client, id: string, signal: AbortSignal): Promise<Ticket | null> {
  return isTicketId(id) ? (await read(client, TicketDocument, { id }, signal)).ticket : null;
}

/** Gives an item whenever an unfinished ticket's state, place, progress or children change. */
export function ticketChanges(client: Client, id: string, signal: AbortSignal): AsyncIterable<unknown> {
  return subscribe(client, TicketChangesDocument, { id }, signal);
}

export async function readValues(
  client: Client,
  id: string,
  signal: AbortSignal,
): Promise<ValuesData["ticket"]> {
  return (await read(client, ValuesDocument, { id }, signal)).ticket;
}

export async function readStepValues(
  client: Client,
  id: string,
  signal: AbortSignal,
): Promise<StepValuesData["ticket"]> {
  return (await read(client, StepValuesDocument, { id }, signal)).ticket;
}
