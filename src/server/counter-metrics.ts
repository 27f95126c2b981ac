import { Counter, Gauge, type Registry } from "prom-client";
import type { Database } from "../db/database.ts";
import type { Queue } from "../model/queue.ts";
import { type CounterRow, readCounters } from "../queue/queues/read-counters.ts";

const counterHelp = {
  retries: "Attempts that failed, lapsed or timed out, and were followed by another.",
  timeouts: "Attempts that reached their time limit.",
  expiries: "Tickets that were cancelled because they expired.",
};

const runTimeName = "ticketq_run_time_seconds";

interface Sample {
  metricName: string;
  labels: Record<string, string | number>;
  value: number;
}

function runTimeSamples(queue: string, rows: CounterRow[], boundsMs: number[]): Sample[] {
  const upTo = (bucket: number): number =>
    rows.reduce((sum, row) => sum + (row.bucket <= bucket ? row.total : 0), 0);
  return [
    ...[...boundsMs.map((ms) => ms / 1000), "+Inf"].map((le, bucket) => ({
      metricName: `${runTimeName}_bucket`,
      labels: { queue, le },
      value: upTo(bucket),
    })),
    {
      metricName: `${runTimeName}_sum`,
      labels: { queue },
      value: rows.reduce((sum, row) => sum + row.totalMs, 0) / 1000,
    },
    { metricName: `${runTimeName}_count`, labels: { queue }, value: upTo(boundsMs.length) },
  ];
}

/** Adds what the database counts for each queue. Every queue has every series, so that a first increase shows as one. */
export async function addCounters(db: Database, queues: Queue[], registry: Registry): Promise<void> {
  const { rows, boundsMs } = await readCounters(db);
  const bySeries = new Map<string, CounterRow[]>();
  const rowsOf = (queue: string, name: string): CounterRow[] => bySeries.get(`${queue} ${name}`) ?? [];
  for (const row of rows) bySeries.set(`${row.queue} ${row.name}`, [...rowsOf(row.queue, row.name), row]);

  for (const [name, help] of Object.entries(counterHelp)) {
    const counter = new Counter({
      name: `ticketq_${name}_total`,
      help,
      labelNames: ["queue"],
      registers: [registry],
    });
    for (const { name: queue } of queues) counter.inc({ queue }, rowsOf(queue, name)[0]?.total ?? 0);
  }

  // prom-client's Histogram can only be given one value at a time, so a plain metric is made to report as one.
  const description = { name: runTimeName, help: "How long attempts ran until they completed or failed." };
  const values = queues.flatMap(({ name }) => runTimeSamples(name, rowsOf(name, "run_times"), boundsMs));
  Object.assign(new Gauge({ ...description, registers: [registry] }), {
    get: async () => ({ ...description, type: "histogram", values }),
  });
}
