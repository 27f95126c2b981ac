import { Backoffs } from "../../db/backoffs.ts";
import { runPeriodically } from "../../db/periodic.ts";
import { vacuumTask } from "../../db/vacuum.ts";
import type { Log } from "../../model/log.ts";
import type { Store } from "../dispatch/store.ts";
import { sequenceEvents } from "../events/sequence-events.ts";
import { refreshChangedQueues } from "../groups/refresh-groups.ts";
import { scheduleTicker } from "../schedules/tick-schedules.ts";
import { promoteDue } from "./promote-due.ts";
import { pruner } from "./prune.ts";
import { startGenerations } from "./start-generations.ts";

/**
 * Starts the maintenance tasks, and gives the function that stops them. Every replica runs them all: each takes a
 * bounded batch and is safe to run on several replicas at once.
 */
export function startMaintenance(store: Store, eventRetentionSeconds: number, log: Log): () => Promise<void> {
  const numbering = new Backoffs(log, "a queue's changes cannot be numbered");
  const promoting = new Backoffs(log, "a queue's due tickets cannot be put in line");
  const pruning = new Backoffs(log, "old rows cannot be deleted");
  const refreshing = new Backoffs(log, "a queue's groups cannot be refreshed");
  const renewing = new Backoffs(log, "a queue's dead rows cannot be put aside");
  const loops = [
    runPeriodically("sequence events", 250, log, () => sequenceEvents(store, numbering)),
    runPeriodically("promote due", 200, log, () => promoteDue(store, promoting)),
    store.propagator.start(),
    runPeriodically("refresh groups", 500, log, () => refreshChangedQueues(store, refreshing)),
    runPeriodically("prune", 1000, log, pruner(store, pruning, eventRetentionSeconds)),
    runPeriodically("tick schedules", 500, log, scheduleTicker(store, log)),
    runPeriodically("store workers", 1000, log, () => store.seenWorkers.store()),
    runPeriodically("start generations", 1000, log, () => startGenerations(store, renewing)),
    runPeriodically("vacuum", 2000, log, vacuumTask(store.db, log)),
  ];
  return async () => {
    await Promise.all(loops.map((loop) => loop.stop()));
  };
}
