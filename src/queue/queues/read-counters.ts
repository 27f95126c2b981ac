import { type Database, onlyRow } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { installed } from "../../db/installed-functions.ts";

export interface CounterRow {
  queue: string;
  name: "retries" | "timeouts" | "expiries" | "run_times";
  /** For run times, the index of the bound that they are within. One past the last holds the longer ones. */
  bucket: number;
  total: number;
  totalMs: number;
}

const readRows = {
  name: "read_counters",
  text: `
    select q.name as queue, c.name, bucket, sum(total)::bigint as total, sum(total_ms) as "totalMs"
    from (table ticketq.counters union all table ${installed("counter_deltas")}) c join ticketq.queues q on q.id = queue_id
    group by 1, 2, 3`,
};

const runTimeBounds = defineFunction("run_time_bounds", {}, { value: column<number[]>() });

/** What has been counted for each queue since it was created, through all replicas. */
export async function readCounters(db: Database): Promise<{ rows: CounterRow[]; boundsMs: number[] }> {
  return {
    rows: await db.run<CounterRow>(readRows),
    boundsMs: onlyRow(await db.call(runTimeBounds({}))).value,
  };
}
