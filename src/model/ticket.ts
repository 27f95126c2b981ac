import type { Maybe } from "./checks.ts";
import type { TicketState } from "./states.ts";
import type { OptionalValues } from "./ticket-fields.ts";

/** Milliseconds since 1970, by the database's clock. */
export type Instant = number;

export type CancelReason = "REQUESTED" | "EXPIRED";

export interface Ticket {
  id: string;
  insertionId: number;
  queue: string;
  name: string;
  priority: number;
  payload: unknown;
  state: TicketState;
  /** Null if it has none of them. */
  optionalFields: OptionalValues | null;
  band: string | null;
  attempt: number;
  maxAttempts: number;
  createdAt: Instant;
  runAt: Instant;
  startedAt: Instant | null;
  worker: string | null;
  leaseExpiresAt: Instant | null;
  finishedAt: Instant | null;
  result: unknown;
  progress: unknown;
  resultError?: string | null;
  cancelReason?: CancelReason | null;
  /** Only a create sets it. */
  duplicate?: boolean;
  /** Present when it was read along with the ticket. */
  place?: Place;
}

export interface TicketInput extends OptionalValues {
  name: string;
  /** Absent, it is 0 for a new ticket, and leaves the holder of the key as it is. */
  priority?: Maybe<number>;
  payload?: unknown;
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
  "BLOCKED",
  "UNBLOCKED",
  "UPDATED",
  "RESCHEDULED",
] as const;

export type EventKind = (typeof eventKinds)[number];

export interface Failure {
  attempt: number;
  at: Instant;
  message: string;
  detail: string | null;
  worker: string | null;
}

export interface LogLine {
  at: Instant;
  attempt: number;
  message: string;
}

export interface Place {
  position: number | null;
  ticketsAhead: number | null;
  estimatedWaitMs: number | null;
}
