import type { Database } from "../../db/database.ts";
import { loader } from "../../db/loader.ts";
import type { Step } from "../../model/ticket.ts";

export interface StepReader {
  /** About what a ticket's list would add to an answer. Ask this first, since it can be 16 MiB. */
  bytes(insertionId: number): Promise<number>;
  /** Oldest first. */
  list(insertionId: number): Promise<Step[]>;
}

const readBytes = {
  name: "read_step_bytes",
  text: `
    select id, (select sum(bytes) from ticketq.steps where (ticket_id, is_signal) = (id, $2)) as bytes
    from unnest($1::bigint[]) id`,
};

const readLists = {
  name: "read_steps",
  text: `
    select id, s.* from unnest($1::bigint[]) id, lateral (
      select name, value, at from ticketq.steps where (ticket_id, is_signal) = (id, $2) order by place
    ) s`,
};

/** Reads the steps of tickets, or their signals. Concurrent reads share a statement. */
export function stepReader(db: Database, kind: "steps" | "signals"): StepReader {
  const areSignals = kind === "signals";
  return {
    bytes: loader(async (ids: number[]) => {
      const rows = await db.run<{ id: number; bytes: number | null }>(readBytes, [ids, areSignals]);
      const bytes = new Map(rows.map((row) => [row.id, row.bytes]));
      return { get: (id) => bytes.get(id) ?? 0 };
    }),
    list: loader(async (ids: number[]) => {
      const lists = Map.groupBy(
        await db.run<Step & { id: number }>(readLists, [ids, areSignals]),
        (row) => row.id,
      );
      return { get: (id) => lists.get(id) ?? [] };
    }),
  };
}
