import { sql } from "kysely";
import type { Database } from "../../db/database.ts";
import { defineFunction } from "../../db/define-function.ts";
import { loader } from "../../db/loader.ts";
import { text } from "../../db/sql-types.ts";
import type { Failure } from "../../model/ticket.ts";

const tellingLine = defineFunction("telling_line", { message: text }, {});

/** Reads a ticket's failures, oldest first. All the tickets of a page share a statement. */
export function failureReader(db: Database): (insertionId: number) => Promise<Failure[]> {
  return loader(async (ids: number[]) => {
    const failures = await db.kysely
      .selectFrom("failures")
      .selectAll()
      .select(sql<string>`${tellingLine.expression({ message: sql`message` })}`.as("summary"))
      .where((eb) => eb("ticketId", "=", eb.fn.any(eb.val(ids))))
      .orderBy("ticketId")
      .orderBy("id")
      .execute();
    const byTicket = new Map(ids.map((id): [number, Failure[]] => [id, []]));
    for (const failure of failures) byTicket.get(failure.ticketId)?.push(failure);
    return { get: (id) => byTicket.get(id) ?? [] };
  });
}
