import type { Instant, Ticket, TicketState } from "../../model/ticket.ts";
import { formatTicketId } from "../../model/ticket-id.ts";

/** One ticket as ticketq.serve writes it. */
type Served = [
  secret: string,
  insertionId: number,
  name: string,
  priority: number,
  attempt: number,
  maxAttempts: number,
  createdAt: Instant,
  runAt: Instant,
  payload: unknown,
  rare?: [key: string | null, group: string | null, deadline: string | null, band: string | null],
];

export function parseServed(queue: string, state: TicketState, text: string | null): Ticket[] {
  const rows: Served[] = JSON.parse(text ?? "[]");
  return rows.map(
    ([secret, insertionId, name, priority, attempt, maxAttempts, createdAt, runAt, payload, rare]) => ({
      id: formatTicketId(secret, insertionId),
      insertionId,
      queue,
      name,
      priority,
      payload,
      state,
      key: rare?.[0] ?? null,
      group: rare?.[1] ?? null,
      band: rare?.[3] ?? null,
      attempt,
      maxAttempts,
      createdAt,
      runAt,
      deadline: rare?.[2] ? Date.parse(rare[2]) : null,
      worker: null,
      leaseExpiresAt: null,
      finishedAt: null,
      result: null,
      progress: null,
    }),
  );
}
