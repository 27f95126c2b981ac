import type { Database } from "../../db/database.ts";
import { installed } from "../../db/installed-functions.ts";
import { loader } from "../../db/loader.ts";
import { parseLease } from "../../model/lease.ts";
import type { Ticket } from "../../model/ticket.ts";
import type { TicketReader } from "../tickets/read-tickets.ts";

const readLeases = {
  name: "read_leases",
  text: `
    select l.* from unnest($1::bigint[]) wanted, lateral (
      select ticket_id as "insertionId", ${installed("ticket_uuid")}(ticket_id, secret) as id, lpad(to_hex(nonce), 16, '0') as nonce
      from ticketq.leases where ticket_id = wanted offset 0
    ) l`,
};

/** Reads the ticket of a lease, as long as that is current. Concurrent reads share their statements. */
export function leasedReader(
  db: Database,
  readTicket: TicketReader,
): (lease: string) => Promise<Ticket | null> {
  const readLease = loader(async (ids: number[]) => {
    const rows = await db.run<{ insertionId: number; id: string; nonce: string }>(readLeases, [ids]);
    return new Map(rows.map((row) => [row.insertionId, row]));
  });
  return async (lease) => {
    const { insertionId, nonce, queue } = parseLease("lease", lease);
    const current = await readLease(insertionId);
    const ticket = current?.nonce === nonce ? await readTicket(current.id) : null;
    return ticket?.queue === queue ? { ...ticket, isOwn: true } : null;
  };
}
