import { checkIdentifier, checkText } from "../../model/checks.ts";
import { checkOptions, checkWhole } from "../check-options.ts";

export interface WorkOptions {
  /** Takes only this band's tickets. By default the bands share by weight. */
  band?: string;
  /** The most tickets held at once; 1. */
  concurrency?: number;
  /** How long a crashed worker's tickets stay away; 30,000. Leases are renewed every third of it. */
  leaseMs?: number;
  /** Shown on the tickets that it holds and on their failures. */
  worker?: string;
  /** Told of calls that failed and results that came too late, not of what a handler throws. The pool carries on. `console.error` by default. */
  onError?: (error: unknown) => void;
}

export interface PoolSettings {
  concurrency: number;
  terms: { queue: string; band: string | undefined; leaseMs: number; worker: string | undefined };
  onError: (error: unknown) => void;
}

export function poolSettings(queue: string, options: WorkOptions): PoolSettings {
  checkOptions(options, ["band", "concurrency", "leaseMs", "worker", "onError"]);
  const { band, concurrency = 1, leaseMs = 30_000, worker, onError = console.error } = options;
  checkIdentifier("queue", queue);
  checkIdentifier("band", band);
  checkWhole("concurrency", concurrency);
  checkWhole("leaseMs", leaseMs);
  checkText("worker", worker);
  return { concurrency, terms: { queue, band, leaseMs, worker }, onError };
}
