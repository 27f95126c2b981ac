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
  limits: { maxSize?: number; concurrency?: number; groupConcurrency?: number; strictGroups?: boolean };
  /** What the API counted at the end, by state. */
  counts: Record<string, number>;
  /** What each subscriber received. */
  streams: [kind: EventKind, ticketId: string][][];
}

/** A run of a handler that began at this time, or with `step`, the work of one of its steps. */
export interface FlowRun {
  id: string;
  step: string | null;
  startedAt: number;
}

export interface FlowTicket {
  id: string;
  name: string;
  state: string;
  /** How many children it makes, and after that each of those. */
  fanout: number[];
  /** How many tickets it counted: itself and its descendants. */
  result: number | null;
  finishedAt: number | null;
  dependencies: string[];
  /** Their names. */
  children: string[];
  /** When each was stored. */
  steps: Record<string, number>;
}

export interface FlowRecord {
  acknowledged: string[];
  runs: FlowRun[];
  stored: FlowTicket[];
}

export interface DebounceRecord {
  /** The last version of each key whose create was answered. */
  latest: Map<string, number>;
  stored: { id: string; key: string; version: number; state: string }[];
  events: QueueRecord["streams"][number];
}

/** All that the clients of a run were told, and what the database held at its end. */
export interface Journal {
  /** The id that each serial's create was answered with. */
  acknowledged: Map<number, string>;
  completions: Completion[];
  stored: StoredTicket[];
  queues: Record<string, QueueRecord>;
  flows: FlowRecord;
  debounced: DebounceRecord;
}
