import { createInBulk } from "./backlog.ts";
import { perSecond, scaled, type Workload } from "./workload.ts";

export const bulk: Workload = {
  name: "bulk",
  summary: "creates, 1,000 a call, three calls in flight",
  unit: "/s",
  targets: { "ticketq in process": 1.7, "ticketq/client": 1.7 },
  warmUp: (run) => createInBulk(run, scaled(run, 20_000)),
  async measure(run) {
    const count = scaled(run, 200_000);
    const startedAt = performance.now();
    await createInBulk(run, count);
    return perSecond(count, startedAt);
  },
};
