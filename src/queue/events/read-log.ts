import type { Database } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { integer, text } from "../../db/sql-types.ts";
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

const readEvents = defineFunction(
  "read_events",
  { queue: text, after: integer },
  {
    queueId: column<number>(),
    head: column<number>(),
    trimmed: column<number>(),
    trimmedByKind: column<LogPage["trimmedByKind"]>(),
    /** Each holds the events of one statement, and the position of the last of them. */
    runs: column<{ position: number; kind: EventKind; at: string; ticketIds: string[] }[] | null>(),
  },
);

/** The next events after a position; with none, only the log's bounds. */
export async function readLog(db: Database, queue: string, after: number | null): Promise<LogPage> {
  const [row] = await db.call(readEvents({ queue, after }));
  const events = (row?.runs ?? []).flatMap(({ position, kind, at, ticketIds }) => {
    const instant = Date.parse(at);
    const first = position - ticketIds.length + 1;
    return ticketIds.map((ticketId, index) => ({ position: first + index, kind, at: instant, ticketId }));
  });
  return {
    queueId: row?.queueId ?? 0,
    head: row?.head ?? 0,
    trimmed: row?.trimmed ?? 0,
    trimmedByKind: row?.trimmedByKind ?? {},
    events: events.filter((event) => event.position > (after ?? 0)),
  };
}
