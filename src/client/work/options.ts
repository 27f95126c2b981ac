import { checkIdentifier, checkText } from "../../model/checks.ts";
import { checkWhole } from "../check-whole.ts";

export interface WorkOptions {
  /** The most tickets held at once; 1. */
  concurrency?: number;
  /** How long a crashed worker's tickets stay away; 30,000. Leases are renewed every third of it. */
  leaseMs?: number;
  /** Shown on the tickets that it holds and on their failures. */
  worker?: string;
  /** Told of calls that failed, not of what a handler throws. The pool carries on. `console.error` by default. */
  onError?: (error: unknown) => void;
}

export interface PoolSettings {
  concurrency: number;
  terms: { queue: string; leaseMs: number; worker: string | undefined };
  onError: (error: unknown) => void;
}

export function poolSettings(queue: string, options: WorkOptions): PoolSettings {
  const { concurrency = 1, leaseMs = 30_000, worker, onError = console.error } = options;
  checkIdentifier("queue", queue);
  checkWhole("concurrency", concurrency);
  checkWhole("leaseMs", leaseMs);
  checkText("worker", worker);
  return { concurrency, terms: { queue, leaseMs, worker }, onError };
}
