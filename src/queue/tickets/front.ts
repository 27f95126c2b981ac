import { type RawBuilder, type SqlBool, sql } from "kysely";
import { defineFunction } from "../../db/define-function.ts";
import { integer } from "../../db/sql-types.ts";
import type { Queue } from "../../model/queue.ts";

const isFrontRank = defineFunction("is_front_rank", { rank: integer }, {});

/** Whether a rank is that of a ticket which was moved to the front. */
export const isAtFront = (rank: RawBuilder<unknown>): RawBuilder<SqlBool> =>
  sql`${isFrontRank.expression({ rank })}`;

/** Whether any ticket waits at the front. While one does, a ticket's rank does not tell its priority. */
export function anyAtFront({ id, bands }: Queue): RawBuilder<SqlBool> {
  return sql`exists (
    select from generate_series(0, ${bands.length}::integer) number, lateral (
      select rank from ticketq.waiting where queue_id = ${id} and band = number and ${isAtFront(sql`rank`)} order by rank limit 1
    ) first)`;
}
