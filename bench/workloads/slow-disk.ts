import type { Workload } from "./workload.ts";

/** The same workload where a commit takes a millisecond to flush, as it does on most servers' disks. */
export function onSlowDisk(workload: Workload, targets: Workload["targets"]): Workload {
  return {
    ...workload,
    name: `${workload.name}-slow-disk`,
    summary: `${workload.summary}, with a flush of 1 ms`,
    targets,
    postgresOnly: true,
    databaseSettings: { commit_delay: 1000, commit_siblings: 0 },
  };
}
