import { setImmediate as nextTurn } from "node:timers/promises";
import { Gauge, Registry } from "prom-client";
import type { Engine } from "../queue/engine.ts";
import { countHeldGroups } from "../queue/groups/count-held-groups.ts";
import { type BandStatus, bandStatuses, oldestWaitOf } from "../queue/queues/band-status.ts";
import type { Backlog } from "../queue/queues/read-backlog.ts";
import { type CounterRow, readCounters } from "../queue/queues/read-counters.ts";
import { readQueues } from "../queue/queues/read-queues.ts";

/** What the database knows of one queue. */
interface Facts {
  name: string;
  backlog: Backlog;
  bands: BandStatus[];
  heldGroups: number | undefined;
  counters: CounterRow[];
  runTimeBoundsMs: number[];
}

interface Sample {
  value: number;
  labels?: Record<string, string | number>;
  /** What a histogram adds to the metric's name. */
  suffix?: string;
}

interface QueueMetric {
  name: string;
  help: string;
  type: "gauge" | "counter" | "histogram";
  samples(facts: Facts): Sample[];
}

const gauge = (name: string, help: string, samples: QueueMetric["samples"]): QueueMetric => ({
  name,
  help,
  type: "gauge",
  samples,
});

const bandGauge = (name: string, help: string, measure: (band: BandStatus) => number): QueueMetric =>
  gauge(name, help, ({ bands }) =>
    bands.map((band) => ({ labels: { band: band.name }, value: measure(band) })),
  );

/** Every queue has every counter, so that a first increase shows as one. */
const counter = (name: CounterRow["name"], help: string): QueueMetric => ({
  name: `${name}_total`,
  help,
  type: "counter",
  samples: ({ counters }) => [{ value: counters.find((row) => row.name === name)?.total ?? 0 }],
});

function runTimeSamples({ counters, runTimeBoundsMs: boundsMs }: Facts): Sample[] {
  const rows = counters.filter(({ name }) => name === "run_times");
  const upTo = (bucket: number): number =>
    rows.reduce((sum, row) => sum + (row.bucket <= bucket ? row.total : 0), 0);
  return [
    ...[...boundsMs.map((ms) => ms / 1000), "+Inf"].map((le, bucket) => ({
      suffix: "_bucket",
      labels: { le },
      value: upTo(bucket),
    })),
    { suffix: "_sum", value: rows.reduce((sum, row) => sum + row.totalMs, 0) / 1000 },
    { suffix: "_count", value: upTo(boundsMs.length) },
  ];
}

const queueMetrics: QueueMetric[] = [
  gauge("tickets", "Tickets by state.", ({ backlog }) =>
    Object.entries(backlog.counts).map(([state, value]) => ({ labels: { state }, value })),
  ),
  gauge("oldest_wait_seconds", "How long the longest-waiting ticket has been due.", ({ backlog }) => [
    { value: (oldestWaitOf(backlog) ?? 0) / 1000 },
  ]),
  gauge(
    "held_groups",
    "Groups whose waiting tickets a pause, a limit or strict order holds back.",
    ({ heldGroups }) => (heldGroups === undefined ? [] : [{ value: heldGroups }]),
  ),
  bandGauge("band_waiting_tickets", "WAITING tickets by band.", (band) => band.waiting),
  bandGauge(
    "band_oldest_wait_seconds",
    "The longest wait by band.",
    (band) => (band.oldestWaitMs ?? 0) / 1000,
  ),
  bandGauge("band_breaching_sla", "1 while a ticket has waited longer than its band's slaMs.", (band) =>
    Number(band.breachingSla),
  ),
  counter("retries", "Attempts that failed, lapsed or timed out, and were followed by another."),
  counter("timeouts", "Attempts that reached their time limit."),
  counter("expiries", "Tickets that were cancelled because they expired."),
  {
    name: "run_time_seconds",
    help: "How long attempts ran until they completed or failed.",
    type: "histogram",
    samples: runTimeSamples,
  },
];

export async function readQueueFacts({ db, readBacklog }: Engine): Promise<Facts[]> {
  const queues = await readQueues(db);
  const { rows, boundsMs: runTimeBoundsMs } = await readCounters(db);
  const counters = Map.groupBy(rows, ({ queue }) => queue);
  const heldGroups = await countHeldGroups(db);
  return Promise.all(
    queues.map(async (queue) => {
      const { name, id } = queue;
      const backlog = await readBacklog(id);
      const bands = bandStatuses(queue, backlog);
      return {
        name,
        backlog,
        bands,
        heldGroups: heldGroups.get(id),
        counters: counters.get(name) ?? [],
        runTimeBoundsMs,
      };
    }),
  );
}

/** prom-client's Histogram can only be given one value at a time, so a plain metric is made to report whole samples. */
function textOf({ name: shortName, help, type, samples }: QueueMetric, queues: Facts[]): Promise<string> {
  const name = `ticketq_${shortName}`;
  const values = queues.flatMap((facts) =>
    samples(facts).map(({ value, labels, suffix = "" }) => ({
      metricName: name + suffix,
      labels: { queue: facts.name, ...labels },
      value,
    })),
  );
  const registry = new Registry();
  Object.assign(new Gauge({ name, help, registers: [registry] }), {
    get: async () => ({ name, help, type, values }),
  });
  return registry.metrics();
}

const queuesInOneTurn = 250;

/** Prometheus's text for the metrics of every queue. It comes in parts, so that thousands of queues hold up no other call. */
export async function* queueMetricsText(queues: Facts[]): AsyncGenerator<string> {
  for (const metric of queueMetrics) {
    const heading = await textOf(metric, []);
    yield heading;
    for (let first = 0; first < queues.length; first += queuesInOneTurn) {
      yield (await textOf(metric, queues.slice(first, first + queuesInOneTurn))).slice(heading.length);
      await nextTurn();
    }
  }
}
