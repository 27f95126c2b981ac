import type { Maybe } from "./checks.ts";
import type { TicketCounts, TicketState } from "./states.ts";
import type { OptionalValues } from "./ticket-fields.ts";

/** Milliseconds since 1970, by the database's clock. */
export type Instant = number;

export type CancelReason = "REQUESTED" | "EXPIRED" | "DEPENDENCY" | "PARENT";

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
  childCounts?: TicketCounts;
  /** Whether it has been handed to the caller, which may then see how its dependencies and children ended. */
  isOwn?: boolean;
}

export interface TicketInput extends OptionalValues {
  name: string;
  /** Absent, it is the parent's or else 0 for a new ticket, and leaves the holder of the key as it is. */
  priority?: Maybe<number>;
  payload?: unknown;
  dependsOn?: Maybe<string[]>;
  dependsOnInputs?: Maybe<number[]>;
  runIfFailed?: Maybe<boolean>;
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
  /** The line of the message that tells most. */
  summary: string;
  detail: string | null;
  worker: string | null;
}

/** A step, or a signal. */
export interface Step {
  name: string;
  value: unknown;
  at: Instant;
}

export interface LogLine {
  number: number;
  at: Instant;
  attempt: number;
  message: string;
}

export interface Place {
  position: number | null;
  ticketsAhead: number | null;
  estimatedWaitMs: number | null;
}

export function hasDependencies({
  dependsOn,
  dependsOnInputs,
}: Pick<TicketInput, "dependsOn" | "dependsOnInputs">): boolean {
  return Boolean(dependsOn?.length || dependsOnInputs?.length);
}
