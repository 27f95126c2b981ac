import type { Log } from "../model/log.ts";
import { type CreateTickets, ticketCreator } from "./create/create-tickets.ts";
import { Feeds } from "./events/feeds.ts";
import { type Backlog, backlogReader } from "./read-backlog.ts";
import { type TicketReader, ticketReader } from "./read-tickets.ts";
import type { Store } from "./store.ts";
import { type DrainTickets, ticketDrainer } from "./take/drain-tickets.ts";

/** The operations that keep state on a replica: their batches, waiting callers and feeds. The rest need only the store. */
export interface Engine extends Store {
  createTickets: CreateTickets;
  drainTickets: DrainTickets;
  readTicket: TicketReader;
  readBacklog(queueId: number): Promise<Backlog>;
  feeds: Feeds;
}

export function createEngine(store: Store, log: Log): Engine {
  return {
    ...store,
    createTickets: ticketCreator(store),
    drainTickets: ticketDrainer(store),
    readTicket: ticketReader(store.db),
    readBacklog: backlogReader(store.db),
    feeds: new Feeds(store, log),
  };
}
