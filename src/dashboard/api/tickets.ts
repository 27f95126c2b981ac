import type { Client, TicketFilter, TicketState } from "../../client/index.ts";

export interface Failure {
  attempt: number;
  at: string;
  message: string;
  detail: string | null;
  worker: string | null;
}

export interface TicketRow {
  id: string;
  name: string;
  priority: number;
  group: string | null;
  band: string | null;
  attempt: number;
  maxAttempts: number;
  runAt: string;
  worker: string | null;
  leaseExpiresAt: string | null;
  finishedAt: string | null;
  failures?: Pick<Failure, "message">[];
}

export interface Ticket extends TicketRow {
  queue: string;
  state: TicketState;
  key: string | null;
  createdAt: string;
  deadline: string | null;
  position: number | null;
  estimatedWaitMs: number | null;
  progress: unknown;
  failures: Failure[];
}

export interface TicketValues {
  payload: unknown;
  result: unknown;
  resultError: string | null;
}

export interface TicketPage {
  nodes: TicketRow[];
  pageInfo: { endCursor: string | null; hasNextPage: boolean };
}

export interface Listing {
  queue: string;
  state: TicketState;
  where: TicketFilter;
}

const rowFields = "id name priority group band attempt maxAttempts runAt worker leaseExpiresAt finishedAt";

/** Leaves out payloads and positions, which are what would make a page costly. */
export async function readPage(
  client: Client,
  listing: Listing,
  after: string | undefined,
  signal: AbortSignal,
): Promise<TicketPage> {
  const query = `query Page($queue: String!, $state: TicketState!, $where: TicketFilter, $after: String, $errors: Boolean!) {
    tickets(queue: $queue, state: $state, where: $where, after: $after, first: 50) {
      nodes { ${rowFields} failures @include(if: $errors) { message } } pageInfo { endCursor hasNextPage }
    }
  }`;
  const variables = { ...listing, after, errors: listing.state === "FAILED" };
  return (await client.request<{ tickets: TicketPage }>(query, variables, { signal })).tickets;
}

export async function readTicket(client: Client, id: string, signal: AbortSignal): Promise<Ticket | null> {
  const query = `query Ticket($id: ID!) { ticket(id: $id) {
    ${rowFields} queue state key createdAt deadline position estimatedWaitMs progress
    failures { attempt at message detail worker }
  } }`;
  return (await client.request<{ ticket: Ticket | null }>(query, { id }, { signal })).ticket;
}

export async function readValues(
  client: Client,
  id: string,
  signal: AbortSignal,
): Promise<TicketValues | null> {
  const query = "query Values($id: ID!) { ticket(id: $id) { payload result resultError } }";
  return (await client.request<{ ticket: TicketValues | null }>(query, { id }, { signal })).ticket;
}
