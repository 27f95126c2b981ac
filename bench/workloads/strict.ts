import { consumeBacklog, fillBacklog } from "./backlog.ts";
import { type Run, scaled, type Workload } from "./workload.ts";

const WORKERS = 64;

export const strict: Workload = {
  name: "strict",
  summary: `${WORKERS} workers that hold one ticket each, no prefetch`,
  unit: "/s",
  targets: { "ticketq in process": 8, "ticketq/client": 6, "ticketq graphql-ws": 3 },
  warmUp: (run) => passSingly(run, scaled(run, 5000), 10_000),
  measure: (run) => passSingly(run, scaled(run, 100_000), scaled(run, 5000)),
};

export async function passSingly(run: Run, count: number, limitMs: number): Promise<number> {
  await fillBacklog(run, count);
  return consumeBacklog(run, limitMs, (handle) => run.driver.consumeSingly(WORKERS, handle));
}
