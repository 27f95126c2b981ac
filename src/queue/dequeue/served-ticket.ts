import { integerArray } from "../../db/arrays.ts";
import type { Arguments } from "../../db/carpool.ts";
import { limits } from "../../model/limits.ts";
import type { Instant, Ticket, TicketState } from "../../model/ticket.ts";
import { formatTicketId } from "../../model/ticket-id.ts";
import type { Taken, TakeRequest } from "./take.ts";

/** One ticket as ticketq.read_dequeued writes it. */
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
  rare?: [key: string | null, group: string | null, deadline: Instant | null, band: string | null],
];

export function parseServed(queue: string, state: TicketState, text: string | null): Ticket[] {
  const rows: Served[] = JSON.parse(text ?? "[]");
  return rows.map(
    ([secret, insertionId, name, priority, attempt, maxAttempts, createdAt, runAt, payload, rare]) => ({
      id: formatTicketId(secret.padStart(16, "0"), insertionId),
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
      deadline: rare?.[2] ?? null,
      worker: null,
      leaseExpiresAt: null,
      finishedAt: null,
      result: null,
      progress: null,
    }),
  );
}

/** Stopping here leaves room for one more payload of the largest size. */
const takeBytes = limits.answerBytes - limits.valueBytes;

/** The first parameters of claim_tickets and drain_tickets. */
export function takeParameters({ queue, band, calls, credits }: TakeRequest<{ limit: number }>): Arguments {
  return [queue, integerArray(calls.map((call) => call.limit)), takeBytes, band, credits];
}

export function wantedBy({ calls }: TakeRequest<{ limit: number }>): number {
  return calls.reduce((sum, call) => sum + call.limit, 0);
}

/** The first columns of their answer. */
export interface TakeRow {
  tickets: string | null;
  at: Instant;
  cut_short: boolean;
  credits: number[] | null;
  retry_in_ms: number | null;
}

export function takenFrom<Item>(row: TakeRow, items: Item[]): Taken<Item> {
  return { items, cutShort: row.cut_short, credits: row.credits, retryInMs: row.retry_in_ms };
}
