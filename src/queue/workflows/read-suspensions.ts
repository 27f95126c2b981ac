import type { Database } from "../../db/database.ts";
import { loader } from "../../db/loader.ts";
import type { Instant } from "../../model/ticket.ts";

/** What a suspended ticket waits for. Any one of these brings it back. */
export interface Suspension {
  allChildren: boolean;
  steps: string[];
  signals: string[];
  until: Instant | null;
}

const statement = {
  name: "read_suspensions",
  text: `
    select b.* from unnest($1::bigint[]) wanted, lateral (
      select ticket_id as id, for_children as "allChildren", coalesce(for_signals, '{}') as signals, wake_at as until,
        array(select name from ticketq.steps where ticket_id = wanted and not is_signal and place = any(for_steps) order by place) as steps
      from ticketq.blocked where ticket_id = wanted and suspended offset 0
    ) b`,
};

export function suspensionReader(db: Database): (insertionId: number) => Promise<Suspension | undefined> {
  return loader(async (ids: number[]) => {
    const rows = await db.run<Suspension & { id: number }>(statement, [ids]);
    return new Map(rows.map((row) => [row.id, row]));
  });
}
