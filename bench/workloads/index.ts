import { batched } from "./batched.ts";
import { bulk } from "./bulk.ts";
import { flow } from "./flow.ts";
import { latency } from "./latency.ts";
import { pinned } from "./pinned.ts";
import { single } from "./single.ts";
import { onSlowDisk } from "./slow-disk.ts";
import { strict } from "./strict.ts";
import type { Workload } from "./workload.ts";

export const workloads: Workload[] = [
  single,
  flow,
  bulk,
  batched,
  strict,
  onSlowDisk(strict, { "ticketq/client": 4 }),
  latency,
  onSlowDisk(latency, { "ticketq/client": 0.6 }),
  pinned,
];
