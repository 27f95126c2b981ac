import { LRUCache } from "lru-cache";
import { clockReader } from "../db/clock.ts";
import type { Database } from "../db/database.ts";
import type { Log } from "../model/log.ts";
import type { Meter } from "../model/meter.ts";
import type { Queue } from "../model/queue.ts";
import type { Failure, Instant, Ticket } from "../model/ticket.ts";
import { type Claimer, ticketClaimer } from "./dequeue/claim-tickets.ts";
import { type DrainTickets, ticketDrainer } from "./dequeue/drain-tickets.ts";
import { Dispatcher } from "./dispatch/dispatcher.ts";
import type { Store } from "./dispatch/store.ts";
import { type Feeds, sharedFeeds } from "./events/feeds.ts";
import { groupPreparer } from "./groups/prepare-for-groups.ts";
import { leasedReader } from "./leases/read-leased.ts";
import { type Backlog, backlogReader } from "./queues/read-backlog.ts";
import { queueReader } from "./queues/read-queues.ts";
import { failureReader } from "./tickets/read-failures.ts";
import { type PositionReader, positionReader } from "./tickets/read-positions.ts";
import { type TicketReader, ticketReader } from "./tickets/read-tickets.ts";
import { ticketWatcher, type WatchTicket } from "./tickets/ticket-watches.ts";
import type { Notifier } from "./waiting/notifier.ts";
import { WaitLists } from "./waiting/wait-lists.ts";
import { SeenWorkers } from "./workers/seen-workers.ts";
import { Propagator } from "./workflows/propagator.ts";
import { type ChildCountReader, childCountReader } from "./workflows/read-child-counts.ts";
import { parentReader } from "./workflows/read-linked.ts";
import { type StepReader, stepReader } from "./workflows/read-steps.ts";
import { type Suspension, suspensionReader } from "./workflows/read-suspensions.ts";

/** The store, with the operations that keep some state on a replica. The others are plain functions of the store. */
export interface Engine extends Store, Claimer {
  drainTickets: DrainTickets;
  readQueue(name: string): Promise<Queue | undefined>;
  readNow(): Promise<Instant>;
  readTicket: TicketReader;
  readLeased(lease: string): Promise<Ticket | null>;
  readFailures(insertionId: number): Promise<Failure[]>;
  readBacklog(queueId: number): Promise<Backlog>;
  readPosition: PositionReader;
  readChildCounts: ChildCountReader;
  readParentId(insertionId: number): Promise<string | undefined>;
  readSuspension(insertionId: number): Promise<Suspension | undefined>;
  steps: StepReader;
  signals: StepReader;
  feeds: Feeds;
  watchTicket: WatchTicket;
}

export function createEngine(db: Database, notifier: Notifier, meter: Meter, log: Log): Engine {
  const store = {
    db,
    notifier,
    meter,
    dispatcher: new Dispatcher(db, notifier, meter),
    waitLists: new WaitLists(notifier),
    seenWorkers: new SeenWorkers(db),
    propagator: new Propagator(db, notifier, log),
    sparedLeases: new Set<string>(),
    prepareForGroups: groupPreparer(db),
    fullGroups: new LRUCache<string, true>({ max: 10_000, ttl: 5000, ttlAutopurge: true }),
  };
  const readTicket = ticketReader(db);
  const readPosition = positionReader(db);
  return {
    ...store,
    ...ticketClaimer(store),
    drainTickets: ticketDrainer(store),
    readQueue: queueReader(db),
    readNow: clockReader(db),
    readTicket,
    readLeased: leasedReader(db, readTicket),
    readFailures: failureReader(db),
    readBacklog: backlogReader(db),
    readPosition,
    readChildCounts: childCountReader(db),
    readParentId: parentReader(db),
    readSuspension: suspensionReader(db),
    steps: stepReader(db, "steps"),
    signals: stepReader(db, "signals"),
    feeds: sharedFeeds(store, readTicket, log),
    watchTicket: ticketWatcher(store, readPosition, log),
  };
}
