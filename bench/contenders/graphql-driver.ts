import { startClaimLoops } from "./claim-loops.ts";
import {
  type Counts,
  type Driver,
  type Handler,
  type Payload,
  QUEUE,
  TICKET_NAME,
  type Ticket,
} from "./contender.ts";

export interface GraphqlAnswer {
  data?: unknown;
  errors?: readonly { message: string }[];
}

export interface GraphqlTransport {
  send(query: string, variables: Record<string, unknown>): Promise<GraphqlAnswer>;
  close(): Promise<void>;
}

const CREATE_ONE = `mutation ($input: TicketInput!) { createTicket(queue: "${QUEUE}", input: $input) { id } }`;
const CREATE_MANY = `mutation ($inputs: [TicketInput!]!) { createTickets(queue: "${QUEUE}", inputs: $inputs) { id } }`;
const CLAIM = `mutation ($limit: Int!, $waitMs: Int!) {
  claimTickets(queue: "${QUEUE}", limit: $limit, waitMs: $waitMs) { lease ticket { id payload } }
}`;
const COMPLETE = "mutation ($inputs: [CompleteInput!]!) { completeTickets(inputs: $inputs) { outcome } }";
const EXCHANGE = `mutation ($complete: [CompleteInput!]!, $limit: Int!) {
  exchangeTickets(queue: "${QUEUE}", complete: $complete, limit: $limit) { completed { outcome } claims { lease ticket { id payload } } }
}`;
const COUNTS = `{ queue(name: "${QUEUE}") { counts { scheduled waiting claimed completed } } }`;

/** Short, because stopping a waiting worker means waiting its claim out. */
const WAIT_MS = 1000;

interface Claim {
  lease: string;
  ticket: { id: string; payload: Payload };
}

type Outcomes = { outcome: string }[];

interface Exchange {
  completed: Outcomes;
  claims: Claim[];
}

type TicketCounts = Record<"scheduled" | "waiting" | "claimed" | "completed", number>;

/** Drives ticketq with plain GraphQL documents, so that transports differ in nothing else. */
export function graphqlDriver(transport: GraphqlTransport): Driver {
  async function request<Data>(query: string, variables: Record<string, unknown> = {}): Promise<Data> {
    const { data, errors } = await transport.send(query, variables);
    if (errors?.length) throw new Error(errors.map((error) => error.message).join("; "));
    return data as Data;
  }

  /** Exchanges finished tickets for new ones, until the queue is empty or the run is over. */
  async function serve(
    limit: number,
    waitMs: number,
    handle: Handler,
    isStopping: () => boolean,
  ): Promise<number> {
    let { claimTickets: claims } = await request<{ claimTickets: Claim[] }>(CLAIM, { limit, waitMs });
    let served = 0;
    while (claims.length > 0) {
      for (const claim of claims) handle(claim.ticket.payload);
      served += claims.length;
      const complete = claims.map(({ lease }) => ({ lease }));
      const exchange: Exchange = isStopping()
        ? {
            completed: (await request<{ completeTickets: Outcomes }>(COMPLETE, { inputs: complete }))
              .completeTickets,
            claims: [],
          }
        : (await request<{ exchangeTickets: Exchange }>(EXCHANGE, { complete, limit })).exchangeTickets;
      if (exchange.completed.some(({ outcome }) => outcome !== "OK")) throw new Error("A lease was lost.");
      claims = exchange.claims;
    }
    return served;
  }

  return {
    async createOne(ticket) {
      await request(CREATE_ONE, { input: toInput(ticket) });
    },
    async createMany(tickets) {
      await request(CREATE_MANY, { inputs: tickets.map(toInput) });
    },
    consumeBatches: async (size, calls, handle) =>
      startClaimLoops(calls, (isStopping) => serve(size, 0, handle, isStopping)),
    consumeSingly: async (workers, handle) =>
      startClaimLoops(workers, (isStopping) => serve(1, 0, handle, isStopping)),
    awaitWork: async (handle) => startClaimLoops(1, (isStopping) => serve(1, WAIT_MS, handle, isStopping)),
    async counts(): Promise<Counts> {
      const { queue } = await request<{ queue: { counts: TicketCounts } }>(COUNTS);
      const { scheduled, waiting, claimed, completed } = queue.counts;
      return { unfinished: scheduled + waiting + claimed, completed };
    },
    close: () => transport.close(),
  };
}

function toInput({ priority, payload }: Ticket): Ticket & { name: string } {
  return { name: TICKET_NAME, priority, payload };
}
