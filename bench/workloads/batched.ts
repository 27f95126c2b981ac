import { consumeBacklog, fillBacklog } from "./backlog.ts";
import { type Run, scaled, type Workload } from "./workload.ts";

const TICKETS_PER_CALL = 500;
const CALLS_IN_FLIGHT = 3;

export const batched: Workload = {
  name: "batched",
  summary: `claim and complete, ${TICKETS_PER_CALL} a call, three calls in flight`,
  unit: "/s",
  targets: { "ticketq/client": 1.25 },
  warmUp: (run) => passInBatches(run, scaled(run, 10_000), 10_000),
  measure: (run) => passInBatches(run, scaled(run, 200_000), scaled(run, 10_000)),
};

export async function passInBatches(run: Run, count: number, limitMs: number): Promise<number> {
  await fillBacklog(run, count);
  return consumeBacklog(run, limitMs, (handle) =>
    run.driver.consumeBatches(TICKETS_PER_CALL, CALLS_IN_FLIGHT, handle),
  );
}
