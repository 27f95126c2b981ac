import type { Log } from "../model/log.ts";
import type { Queue } from "../model/queue.ts";
import type { Failure } from "../model/ticket.ts";
import { type CreateTickets, ticketCreator } from "./create/create-tickets.ts";
import { type ClaimTickets, ticketClaimer } from "./dequeue/claim-tickets.ts";
import { type DrainTickets, ticketDrainer } from "./dequeue/drain-tickets.ts";
import type { Store } from "./dispatch/store.ts";
import { Feeds } from "./events/feeds.ts";
import { completion } from "./leases/complete-tickets.ts";
import { type ExtendItem, extension } from "./leases/extend-leases.ts";
import { type FailItem, failure } from "./leases/fail-tickets.ts";
import { type ReleaseItem, release } from "./leases/release-tickets.ts";
import { type LeaseItem, type Settle, settler } from "./leases/settle.ts";
import { type Backlog, backlogReader } from "./queues/read-backlog.ts";
import { queueReader } from "./queues/read-queues.ts";
import { failureReader } from "./tickets/read-failures.ts";
import { type PositionReader, positionReader } from "./tickets/read-positions.ts";
import { type TicketReader, ticketReader } from "./tickets/read-tickets.ts";
import { TicketWatches } from "./tickets/ticket-watches.ts";

/** The operations that keep state on a replica: their batches, waiting callers and feeds. The rest need only the store. */
export interface Engine extends Store {
  createTickets: CreateTickets;
  drainTickets: DrainTickets;
  claimTickets: ClaimTickets;
  completeTickets: Settle<LeaseItem>;
  failTickets: Settle<FailItem>;
  extendLeases: Settle<ExtendItem>;
  releaseTickets: Settle<ReleaseItem>;
  readQueue(name: string): Promise<Queue | undefined>;
  readTicket: TicketReader;
  readFailures(insertionId: number): Promise<Failure[]>;
  readBacklog(queueId: number): Promise<Backlog>;
  readPosition: PositionReader;
  feeds: Feeds;
  watches: TicketWatches;
}

export function createEngine(store: Store, log: Log): Engine {
  const releaseTickets = settler(store, release);
  const readTicket = ticketReader(store.db);
  const readPosition = positionReader(store.db);
  const { claimTickets, claimAlong } = ticketClaimer(store, releaseTickets);
  return {
    ...store,
    createTickets: ticketCreator(store, claimAlong),
    drainTickets: ticketDrainer(store),
    claimTickets,
    completeTickets: settler(store, completion),
    failTickets: settler(store, failure),
    extendLeases: settler(store, extension),
    releaseTickets,
    readQueue: queueReader(store.db),
    readTicket,
    readFailures: failureReader(store.db),
    readBacklog: backlogReader(store.db),
    readPosition,
    feeds: new Feeds(store, readTicket, log),
    watches: new TicketWatches(store, readPosition, log),
  };
}
