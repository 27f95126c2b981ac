import type { Maybe } from "./checks.ts";

export const unfinishedStates = ["SCHEDULED", "WAITING", "CLAIMED"] as const;
export const finishedStates = ["COMPLETED", "DRAINED", "FAILED", "CANCELLED"] as const;
export const ticketStates = [...unfinishedStates, ...finishedStates] as const;

export type TicketState = (typeof ticketStates)[number];

export function isFinished(state: TicketState): boolean {
  return finishedStates.some((finished) => finished === state);
}

/** Milliseconds since 1970, by the database's clock. */
export type Instant = number;

export interface Ticket {
  id: string;
  insertionId: number;
  queue: string;
  name: string;
  priority: number;
  payload: unknown;
  state: TicketState;
  key: string | null;
  group: string | null;
  band: string | null;
  attempt: number;
  maxAttempts: number;
  createdAt: Instant;
  runAt: Instant;
  deadline: Instant | null;
  worker: string | null;
  leaseExpiresAt: Instant | null;
  finishedAt: Instant | null;
  result: unknown;
  progress: unknown;
  resultError?: string | null;
  /** Only a create sets it. */
  duplicate?: boolean;
  /** Present when it was read along with the ticket. */
  place?: Place;
}

export interface TicketInput {
  name: string;
  /** Absent, it is 0 for a new ticket, and leaves the holder of the key as it is. */
  priority?: Maybe<number>;
  payload?: unknown;
  key?: Maybe<string>;
  group?: Maybe<string>;
  delayMs?: Maybe<number>;
  runAt?: Maybe<Instant>;
  deadline?: Maybe<Instant>;
  maxAttempts?: Maybe<number>;
}

export const eventKinds = [
  "CREATED",
  "DUE",
  "CLAIMED",
  "COMPLETED",
  "DRAINED",
  "RETRIED",
  "FAILED",
  "RELEASED",
  "CANCELLED",
  "REQUEUED",
  "REPRIORITIZED",
  "PURGED",
] as const;

export type EventKind = (typeof eventKinds)[number];

export interface Failure {
  attempt: number;
  at: Instant;
  message: string;
  detail: string | null;
  worker: string | null;
}

export interface Place {
  position: number | null;
  estimatedWaitMs: number | null;
}
