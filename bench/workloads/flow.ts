import { setTimeout as sleep } from "node:timers/promises";
import { perSecond, type Run, scaled, type Workload } from "./workload.ts";

const PRODUCERS = 64;
const WORKERS = 64;
const LONGEST_BACKLOG = 2000;

export const flow: Workload = {
  name: "flow",
  summary: `${PRODUCERS} producers and ${WORKERS} one-ticket workers at once`,
  unit: "/s",
  targets: { "ticketq in process": 22, "ticketq/client": 18 },
  warmUp: (run) => passThrough(run, scaled(run, 1500)),
  measure: (run) => passThrough(run, scaled(run, 5000)),
};

async function passThrough({ driver, ledger }: Run, durationMs: number): Promise<number> {
  const handledBefore = ledger.handled;
  const startedAt = performance.now();
  const consumer = await driver.consumeSingly(WORKERS, (payload) => ledger.record(payload));
  const produce = async (): Promise<void> => {
    while (performance.now() - startedAt < durationMs) {
      await (ledger.unfinished < LONGEST_BACKLOG ? driver.createOne(ledger.issue()) : sleep(2));
    }
  };
  await Promise.all(Array.from({ length: PRODUCERS }, produce));
  await consumer.stop();
  return perSecond(ledger.handled - handledBefore, startedAt);
}
