export interface Payload {
  /** Unique within a run, so that a handler can tell which ticket it holds. */
  serial: number;
  to: string;
  subject: string;
}

export interface Ticket {
  /** 0 to 9; lower is served first. */
  priority: number;
  payload: Payload;
}

export type Handler = (payload: Payload) => void;

export interface Consumer {
  /** Resolves once the completion of every handled ticket is committed. */
  stop(): Promise<void>;
}

export interface Counts {
  unfinished: number;
  /** Absent when the contender deletes what it completes. */
  completed?: number;
}

export interface Driver {
  createOne(ticket: Ticket): Promise<void>;
  createMany(tickets: Ticket[]): Promise<void>;
  /** Works through a backlog `size` tickets a call, or in the nearest way that the contender offers. */
  consumeBatches(size: number, callsInFlight: number, handle: Handler): Promise<Consumer>;
  /** Works through a backlog with workers that hold one ticket each and prefetch none. */
  consumeSingly(workers: number, handle: Handler): Promise<Consumer>;
  /** One worker that sleeps on an empty queue until it is woken. */
  awaitWork(handle: Handler): Promise<Consumer>;
  counts(): Promise<Counts>;
  close(): Promise<void>;
}

/** What a driver talks to: a ticketq replica in another process or in its own, or the store of a peer. */
export type Backend = "replica" | "own replica" | "postgres" | "redis";

export interface Contender {
  name: string;
  backend: Backend;
  connect(backendUrl: string): Promise<Driver>;
}

export const QUEUE = "bench";
export const TICKET_NAME = "email";
export const POOL_SIZE = 12;
