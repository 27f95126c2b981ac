import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { despiteLocks } from "../../db/errors.ts";
import { installedRef } from "../../db/functions.ts";
import { type Claim, formatLease } from "../../model/lease.ts";
import { repeatBytes, type StoredTicket } from "../read-tickets.ts";

/** The leases that an earlier try of a claim took and that are still current, in their first order. */
export async function repeatClaim(db: Database, request: string): Promise<Claim[]> {
  const query = sql<StoredTicket & { nonce: string }>`
    with held as (
      update ticketq.leases set repeated = true where request = ${`x${request}`}::bit(64)::bigint
      returning ticket_id, nonce, request_place
    )
    select *, group_name as "group", (select lpad(to_hex(nonce), 16, '0') from held limit 1) as nonce
    from ${installedRef("read_tickets")}(array(select ticket_id from held order by request_place), ${repeatBytes}, false)`;
  const { rows } = await despiteLocks(() => query.execute(db.kysely));
  return rows.map((ticket) => ({
    lease: formatLease(ticket.insertionId, ticket.nonce, ticket.queue),
    expiresAt: ticket.leaseExpiresAt ?? 0,
    ticket,
  }));
}
