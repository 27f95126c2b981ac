import type { Database } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { loader } from "../../db/loader.ts";
import { idArray, integerArray } from "../../db/sql-types.ts";
import { limits } from "../../model/limits.ts";
import type { Place } from "../../model/ticket.ts";
import { refreshGroups } from "../groups/refresh-groups.ts";

export type PositionReader = (insertionId: number) => Promise<Place>;

export const noPosition: Place = { position: null, ticketsAhead: null, estimatedWaitMs: null };

const batchSize = 2 * limits.listItems;

const columns = {
  id: column<number>(),
  position: column<number | null>(),
  ticketsAhead: column<number>(),
  servedPerMs: column<number | null>(),
  /** Set for a ticket of a FAIR queue that is further back than was looked. */
  fairQueue: column<string | null>(),
};

type Row = typeof columns;

const readPositions = defineFunction("read_positions", { ids: idArray, fairLengths: integerArray }, columns);

/** Reads a ticket's place in line. All that are asked for together share one scan. */
export function positionReader(db: Database): PositionReader {
  async function readRows(ids: number[], fairLengths: number[]): Promise<Map<number, Row>> {
    return new Map((await db.call(readPositions({ ids, fairLengths }))).map((row) => [row.id, row]));
  }

  function fairReader(lengths: number[]): (row: Row) => Promise<Row | undefined> {
    return loader(async (asked: Row[]) => {
      for (const queue of new Set(asked.flatMap((row) => row.fairQueue ?? [])))
        await refreshGroups(db, queue);
      const rows = await readRows([...new Set(asked.map((row) => row.id))], lengths);
      return { get: (row) => rows.get(row.id) };
    }, batchSize);
  }

  // The line of a FAIR queue has to be worked out, which takes long for a ticket that is far back. Those tickets have a
  // reader of their own, so that no other position waits for them.
  const readIndexed = loader((ids: number[]) => readRows(ids, []), batchSize);
  const fairReaders = [fairReader([200, 2000]), fairReader([15_000, 100_001])];

  return async (insertionId) => {
    let row = await readIndexed(insertionId);
    for (const readFair of fairReaders) if (row?.fairQueue) row = await readFair(row);
    if (!row?.position) return noPosition;
    const { position, ticketsAhead, servedPerMs } = row;
    return {
      position,
      ticketsAhead,
      estimatedWaitMs: servedPerMs ? Math.round((ticketsAhead + 1) / servedPerMs) : null,
    };
  };
}
