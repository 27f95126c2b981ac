import type { Database } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { loader } from "../../db/loader.ts";
import { idArray } from "../../db/sql-types.ts";
import { limits } from "../../model/limits.ts";
import type { Place } from "../../model/ticket.ts";

export type PositionReader = (insertionId: number) => Promise<Place>;

export const noPosition: Place = { position: null, estimatedWaitMs: null };

const readPositions = defineFunction(
  "read_positions",
  { ids: idArray },
  { id: column<number>(), position: column<number>(), servedPerMs: column<number | null>() },
);

/** Reads a ticket's place in line. All that are asked for together share one scan. */
export function positionReader(db: Database): PositionReader {
  return loader(async (ids: number[]) => {
    const places = new Map<number, Place>();
    for (const { id, position, servedPerMs } of await db.call(readPositions({ ids })))
      places.set(id, { position, estimatedWaitMs: servedPerMs ? Math.round(position / servedPerMs) : null });
    return { get: (id) => places.get(id) ?? noPosition };
  }, 2 * limits.listItems);
}
