// The entry point of a run's own process, so that no contender inherits another's heap or compiled code.
import { contenders } from "./contenders/index.ts";
import type { Outcome } from "./outcome.ts";
import { workloads } from "./workloads/index.ts";
import { Ledger } from "./workloads/ledger.ts";
import { DidNotFinish } from "./workloads/workload.ts";

export interface RunRequest {
  workload: string;
  contender: string;
  backendUrl: string;
  databaseUrl: string;
  scale: number;
}

async function perform(request: RunRequest): Promise<Outcome> {
  const workload = workloads.find(({ name }) => name === request.workload);
  const contender = contenders.find(({ name }) => name === request.contender);
  if (!workload || !contender) throw new Error(`No such run: ${request.workload}, ${request.contender}.`);

  const driver = await contender.connect(request.backendUrl);
  const run = { driver, ledger: new Ledger(), databaseUrl: request.databaseUrl, scale: request.scale };
  try {
    await workload.warmUp(run);
    const value = await workload.measure(run);
    run.ledger.verify(await driver.counts());
    return { status: "measured", value };
  } catch (error) {
    if (error instanceof DidNotFinish) return { status: "did not finish", reason: error.message };
    throw error;
  } finally {
    await driver.close();
  }
}

process.once("disconnect", () => process.exit(1));
process.once("message", async (request: RunRequest) => {
  const outcome = await perform(request);
  process.send?.(outcome, () => process.exit(0));
});
