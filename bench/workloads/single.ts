import { perSecond, type Run, scaled, type Workload } from "./workload.ts";

const PRODUCERS = 64;

export const single: Workload = {
  name: "single",
  summary: `${PRODUCERS} producers, each awaiting one create at a time`,
  unit: "/s",
  targets: { "ticketq in process": 25, "ticketq/client": 16, "ticketq graphql-ws": 8, "ticketq http": 5 },
  warmUp: (run) => createSingly(run, scaled(run, 1500)),
  measure: (run) => createSingly(run, scaled(run, 5000)),
};

async function createSingly({ driver, ledger }: Run, durationMs: number): Promise<number> {
  const startedAt = performance.now();
  let created = 0;
  const produce = async (): Promise<void> => {
    while (performance.now() - startedAt < durationMs) {
      await driver.createOne(ledger.issue());
      created++;
    }
  };
  await Promise.all(Array.from({ length: PRODUCERS }, produce));
  return perSecond(created, startedAt);
}
