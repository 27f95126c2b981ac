import type { EventKind } from "../../src/model/ticket.ts";

/** What a worker was told when it completed an attempt. */
export type Completion = [serial: number, attempt: number, ok: boolean];

export interface StoredTicket {
  id: string;
  serial: number;
  queue: string;
  group: string | null;
  state: string;
  attempt: number;
  /** The attempt whose completion took effect. */
  result: number | null;
}

export interface QueueRecord {
  limits: { maxSize?: number; concurrency?: number; groupConcurrency?: number };
  /** What the API counted at the end, by state. */
  counts: Record<string, number>;
  /** What each subscriber received. */
  streams: [kind: EventKind, ticketId: string][][];
}

/** All that the clients of a run were told, and what the database held at its end. */
export interface Journal {
  /** The id that each serial's create was answered with. */
  acknowledged: Map<number, string>;
  completions: Completion[];
  stored: StoredTicket[];
  queues: Record<string, QueueRecord>;
}
