import type { Database } from "../../db/database.ts";
import { installed } from "../../db/functions.ts";
import type { EventKind, Instant } from "../../model/ticket.ts";

export interface LoggedEvent {
  position: number;
  kind: EventKind;
  at: Instant;
  ticketId: string;
}

export interface LogPage {
  /** Zero while there is no such queue. */
  queueId: number;
  /** Events in (trimmed, head] can be read. */
  head: number;
  trimmed: number;
  /** The position of the last event of each kind that is gone. */
  trimmedByKind: Partial<Record<EventKind, number>>;
  events: LoggedEvent[];
}

const statement = { name: "read_events", text: `select * from ${installed("read_events")}($1, $2)` };

interface Row {
  queue_id: number;
  head: number;
  trimmed: number;
  trimmed_by_kind: LogPage["trimmedByKind"];
  runs: { position: number; kind: EventKind; at: string; ticketIds: string[] }[] | null;
}

/** The next events after a position; with none, only the log's bounds. */
export async function readLog(db: Database, queue: string, after: number | null): Promise<LogPage> {
  const [row] = await db.run<Row>(statement, [queue, after]);
  const events = (row?.runs ?? []).flatMap(({ position, kind, at, ticketIds }) => {
    const instant = Date.parse(at);
    const first = position - ticketIds.length + 1;
    return ticketIds.map((ticketId, index) => ({ position: first + index, kind, at: instant, ticketId }));
  });
  return {
    queueId: row?.queue_id ?? 0,
    head: row?.head ?? 0,
    trimmed: row?.trimmed ?? 0,
    trimmedByKind: row?.trimmed_by_kind ?? {},
    events: events.filter((event) => event.position > (after ?? 0)),
  };
}
