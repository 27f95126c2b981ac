import type { TicketState } from "../../model/states.ts";
import type { Instant, Ticket } from "../../model/ticket.ts";
import type { OptionalValues } from "../../model/ticket-fields.ts";
import { formatTicketId } from "../../model/ticket-id.ts";

/** One ticket as ticketq.read_dequeued writes it. */
type Dequeued = [
  secret: string,
  insertionId: number,
  name: string,
  priority: number,
  attempt: number,
  maxAttempts: number,
  createdAt: Instant,
  runAt: Instant,
  payload: unknown,
  optionalFields?: OptionalValues | null,
  band?: string,
];

export function parseDequeued(queue: string, state: TicketState, text: string | null): Ticket[] {
  const rows: Dequeued[] = JSON.parse(text ?? "[]");
  return rows.map(
    ([
      secret,
      insertionId,
      name,
      priority,
      attempt,
      maxAttempts,
      createdAt,
      runAt,
      payload,
      optionalFields,
      band,
    ]) => ({
      id: formatTicketId(secret.padStart(16, "0"), insertionId),
      insertionId,
      queue,
      name,
      priority,
      payload,
      state,
      optionalFields: optionalFields ?? null,
      band: band ?? null,
      attempt,
      maxAttempts,
      createdAt,
      runAt,
      startedAt: null,
      worker: null,
      leaseExpiresAt: null,
      finishedAt: null,
      result: null,
      progress: null,
      isOwn: true,
    }),
  );
}
