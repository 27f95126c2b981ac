import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { type Claim, formatLease } from "../../model/lease.ts";
import type { Instant } from "../../model/ticket.ts";
import { readRepeated } from "../tickets/read-tickets.ts";

/** The leases that an earlier try of a claim took and that are still current, in their first order. */
export async function repeatClaim(db: Database, request: string): Promise<Claim[]> {
  // The rows are locked in the order that settling locks them, and only for as long as it takes to mark them.
  const { rows } = await sql<{ ticketId: number; nonce: string; attempt: number; startedAt: Instant }>`
    with held as (
      select ticket_id, nonce, attempt, started_at, request_place from ticketq.leases
      where request = ${`x${request}`}::bit(64)::bigint order by ticket_id for update
    ), marked as (
      update ticketq.leases set repeated = true where ticket_id = any(array(select ticket_id from held)) and repeated is null
    )
    select ticket_id, lpad(to_hex(nonce), 16, '0') as nonce, attempt, started_at from held order by request_place`.execute(
    db.kysely,
  );
  const tickets = await readRepeated(
    db,
    rows.map(({ ticketId }) => ticketId),
  );
  return rows.flatMap(({ ticketId, nonce, attempt, startedAt }) => {
    const ticket = tickets.get(ticketId);
    // The lease may have ended since it was marked, and the ticket may by now be another worker's.
    if (!ticket?.leaseExpiresAt || ticket.attempt !== attempt || ticket.startedAt !== startedAt) return [];
    return {
      lease: formatLease(ticketId, nonce, ticket.queue),
      expiresAt: ticket.leaseExpiresAt,
      ticket: { ...ticket, isOwn: true },
    };
  });
}
