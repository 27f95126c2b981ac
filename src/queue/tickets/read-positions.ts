import { Batcher } from "../../db/batcher.ts";
import type { Database } from "../../db/database.ts";
import { installed } from "../../db/functions.ts";
import { limits } from "../../model/limits.ts";
import type { Place } from "../../model/ticket.ts";

export type PositionReader = (insertionId: number) => Promise<Place>;

export const noPosition: Place = { position: null, estimatedWaitMs: null };

const statement = { name: "read_positions", text: `select * from ${installed("read_positions")}($1)` };

/** Reads a ticket's place in line. All that are asked for together share one scan. */
export function positionReader(db: Database): PositionReader {
  const batcher = new Batcher<number, Place>({
    weigh: () => 1 / (2 * limits.listItems),
    async send(_lane, ids) {
      const rows = await db.run<{ id: number; position: number; served_per_ms: number | null }>(statement, [
        [...new Set(ids)],
      ]);
      const places = new Map<number, Place>();
      for (const { id, position, served_per_ms: rate } of rows) {
        places.set(id, { position, estimatedWaitMs: rate ? Math.round(position / rate) : null });
      }
      return ids.map((id) => places.get(id) ?? noPosition);
    },
  });
  return (insertionId) => batcher.add("", insertionId);
}
