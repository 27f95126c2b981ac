import { batched } from "./batched.ts";
import { bulk } from "./bulk.ts";
import { latency } from "./latency.ts";
import { pinned } from "./pinned.ts";
import { single } from "./single.ts";
import { strict } from "./strict.ts";
import type { Workload } from "./workload.ts";

export const workloads: Workload[] = [single, bulk, batched, strict, latency, pinned];
