import type { Database } from "../../db/database.ts";
import { loader } from "../../db/loader.ts";
import { countName, type TicketCounts, type TicketState, zeroCounts } from "../../model/states.ts";

export type ChildCountReader = (insertionId: number) => Promise<TicketCounts>;

const statement = {
  name: "read_child_counts",
  text: `
    select w.id, c.* from unnest($1::bigint[]) w (id), lateral (
      select state::text, sum(tickets) as tickets from ticketq.child_counts where parent_id = w.id group by state
    ) c`,
};

/** Reads a ticket's children by state, at a cost that does not grow with their number. */
export function childCountReader(db: Database): ChildCountReader {
  return loader(async (ids: number[]) => {
    const counts = new Map<number, TicketCounts>();
    for (const { id, state, tickets } of await db.run<{ id: number; state: TicketState; tickets: number }>(
      statement,
      [ids],
    ))
      counts.getOrInsertComputed(id, zeroCounts)[countName(state)] = tickets;
    return { get: (id) => counts.get(id) ?? zeroCounts() };
  });
}
