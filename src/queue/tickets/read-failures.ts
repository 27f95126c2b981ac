import { Batcher } from "../../db/batcher.ts";
import type { Database } from "../../db/database.ts";
import { limits } from "../../model/limits.ts";
import type { Failure } from "../../model/ticket.ts";

/** Reads a ticket's failures, oldest first. All the tickets of a page share a statement. */
export function failureReader(db: Database): (insertionId: number) => Promise<Failure[]> {
  const statement = {
    name: "read_failures",
    text: "select ticket_id, attempt, at, message, detail, worker from ticketq.failures where ticket_id = any($1) order by ticket_id, id",
  };
  const batcher = new Batcher<number, Failure[]>({
    weigh: () => 1 / limits.listItems,
    async send(_lane, ids) {
      const byTicket = new Map(ids.map((id): [number, Failure[]] => [id, []]));
      for (const row of await db.run<Failure & { ticket_id: number }>(statement, [ids]))
        byTicket.get(row.ticket_id)?.push(row);
      return ids.map((id) => byTicket.get(id) ?? []);
    },
  });
  return (insertionId) => batcher.add("", insertionId);
}
