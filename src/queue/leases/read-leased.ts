import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { parseLease } from "../../model/lease.ts";
import type { Ticket } from "../../model/ticket.ts";
import { readTickets } from "../tickets/read-tickets.ts";

/** The ticket of a lease, as long as that is current. */
export async function readLeased(db: Database, lease: string): Promise<Ticket | null> {
  const { insertionId, nonce, queue } = parseLease("lease", lease);
  const ids = sql`array(select ticket_id from ticketq.leases where ticket_id = ${insertionId} and nonce = ${`x${nonce}`}::bit(64)::bigint)`;
  const [ticket] = await readTickets(db.kysely, ids);
  return ticket?.queue === queue ? { ...ticket, isOwn: true } : null;
}
