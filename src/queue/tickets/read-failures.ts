import type { Database } from "../../db/database.ts";
import { loader } from "../../db/loader.ts";
import type { Failure } from "../../model/ticket.ts";

/** Reads a ticket's failures, oldest first. All the tickets of a page share a statement. */
export function failureReader(db: Database): (insertionId: number) => Promise<Failure[]> {
  return loader(async (ids: number[]) => {
    const failures = await db.kysely
      .selectFrom("failures")
      .selectAll()
      .where((eb) => eb("ticketId", "=", eb.fn.any(eb.val(ids))))
      .orderBy("ticketId")
      .orderBy("id")
      .execute();
    const byTicket = new Map(ids.map((id): [number, Failure[]] => [id, []]));
    for (const failure of failures) byTicket.get(failure.ticketId)?.push(failure);
    return { get: (id) => byTicket.get(id) ?? [] };
  });
}
