import { badInput } from "./errors.ts";
import type { TicketState } from "./states.ts";
import type { Instant, Ticket } from "./ticket.ts";

/** What a lease token says. Only the nonce is secret, and only the database can tell whether it is current. */
export interface Lease {
  insertionId: number;
  /** Sixteen hex digits. */
  nonce: string;
  queue: string;
}

export interface Claim {
  lease: string;
  expiresAt: Instant;
  ticket: Ticket;
}

export interface LeaseResult {
  outcome: "OK" | "LEASE_LOST";
  state: TicketState | null;
  expiresAt: Instant | null;
}

export function formatLease(insertionId: number, nonce: string, queue: string): string {
  return `${nonce}.${insertionId}.${queue}`;
}

const token = /^([0-9a-f]{16})\.(\d{1,15})\.([\w.:-]{1,128})$/;

export function parseLease(field: string, text: string): Lease {
  const [, nonce, insertionId, queue] = token.exec(text) ?? [];
  if (!nonce || !queue || Number(insertionId) >= 2 ** 48)
    throw badInput(field, "is not a lease that claimTickets gave");
  return { insertionId: Number(insertionId), nonce, queue };
}

export function queueOfLease(text: string): string | undefined {
  return token.exec(text)?.[3];
}
