import type { Contender } from "./contenders/contender.ts";
import type { Measured, Unmeasured } from "./outcome.ts";
import { type RunSettings, runOnce } from "./run-once.ts";
import type { Workload } from "./workloads/workload.ts";

export interface Standing {
  contender: Contender;
  runs: Measured[];
  /** Why it sat out the later rounds. */
  dropout?: Unmeasured;
}

/** Rounds are interleaved, so that a slow spell of the machine falls on every contender alike. */
export async function runRounds(
  workload: Workload,
  contenders: Contender[],
  rounds: number,
  settings: RunSettings,
): Promise<Standing[]> {
  const standings = contenders.map((contender): Standing => ({ contender, runs: [] }));
  for (let round = 1; round <= rounds; round++) {
    for (const standing of standings.filter(({ dropout }) => !dropout)) {
      const outcome = await runOnce(workload, standing.contender, settings);
      settings.signal.throwIfAborted();
      if (outcome.status === "measured") standing.runs.push(outcome);
      else standing.dropout = outcome;
      const result =
        outcome.status === "measured" ? `${outcome.value.toFixed(2)} ${workload.unit}` : outcome.status;
      console.error(`${workload.name} ${round}/${rounds}, ${standing.contender.name}: ${result}`);
    }
  }
  return standings;
}
