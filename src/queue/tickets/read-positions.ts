import type { Database } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { loader } from "../../db/loader.ts";
import { boolean, idArray } from "../../db/sql-types.ts";
import { limits } from "../../model/limits.ts";
import type { Place } from "../../model/ticket.ts";
import { refreshGroups } from "../groups/refresh-groups.ts";

export type PositionReader = (insertionId: number) => Promise<Place>;

export const noPosition: Place = { position: null, estimatedWaitMs: null };

const readPositions = defineFunction(
  "read_positions",
  { ids: idArray, refreshed: boolean },
  {
    id: column<number>(),
    position: column<number>(),
    servedPerMs: column<number | null>(),
    fairQueue: column<string | null>(),
  },
);

/** Reads a ticket's place in line. All that are asked for together share one scan. */
export function positionReader(db: Database): PositionReader {
  return loader(async (ids: number[]) => {
    const rows = await db.call(readPositions({ ids, refreshed: false }));
    const inFairQueues = rows.filter((row) => row.fairQueue !== null);
    for (const queue of new Set(inFairQueues.flatMap((row) => row.fairQueue ?? [])))
      await refreshGroups(db, queue);
    const fairRows =
      inFairQueues.length > 0
        ? await db.call(readPositions({ ids: inFairQueues.map((row) => row.id), refreshed: true }))
        : [];

    const places = new Map<number, Place>();
    for (const { id, position, servedPerMs } of [
      ...rows.filter((row) => row.fairQueue === null),
      ...fairRows,
    ])
      places.set(id, { position, estimatedWaitMs: servedPerMs ? Math.round(position / servedPerMs) : null });
    return { get: (id) => places.get(id) ?? noPosition };
  }, 2 * limits.listItems);
}
