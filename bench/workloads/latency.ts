import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../median.ts";
import { type Run, scaled, type Workload } from "./workload.ts";

/** Time for the worker to complete the last ticket and wait again, so that each create finds the queue idle. */
const PAUSE_MS = 10;
const WORKER_START_MS = 200;

export const latency: Workload = {
  name: "latency",
  summary: "create to handler start on an idle queue, median",
  unit: "ms",
  targets: { "ticketq in process": 0.6, "ticketq/client": 0.8 },
  warmUp: (run) => medianLatency(run, scaled(run, 300)),
  measure: (run) => medianLatency(run, scaled(run, 300)),
};

async function medianLatency({ driver, ledger }: Run, count: number): Promise<number> {
  let handlerStart = Promise.withResolvers<number>();
  const consumer = await driver.awaitWork((payload) => {
    handlerStart.resolve(performance.now());
    ledger.record(payload);
  });
  await sleep(WORKER_START_MS);

  const samples: number[] = [];
  while (samples.length < count) {
    handlerStart = Promise.withResolvers();
    const ticket = ledger.issue();
    const sentAt = performance.now();
    await driver.createOne(ticket);
    samples.push((await handlerStart.promise) - sentAt);
    await sleep(PAUSE_MS);
  }
  await consumer.stop();
  return median(samples);
}
