import { withSnapshot } from "../services/database.ts";
import { passInBatches } from "./batched.ts";
import { passSingly, strict } from "./strict.ts";
import { DidNotFinish, scaled, type Workload } from "./workload.ts";

export const pinned: Workload = {
  name: "pinned",
  summary: "strict, after a lead-in of tickets passed while a snapshot stays open",
  unit: "/s",
  targets: { "ticketq/client": 50 },
  postgresOnly: true,
  warmUp: strict.warmUp,
  measure: (run) =>
    withSnapshot(run.databaseUrl, async () => {
      const leadIn = scaled(run, 300_000);
      const limitMs = scaled(run, 60_000);
      await passInBatches(run, leadIn, limitMs);
      if (run.ledger.unfinished > 0) {
        throw new DidNotFinish(
          `${run.ledger.unfinished} of the lead-in's ${leadIn} left after ${limitMs / 1000} s`,
        );
      }
      return await passSingly(run, scaled(run, 50_000), scaled(run, 5000));
    }),
};
