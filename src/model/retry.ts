import type { Cancellation } from "./caller.ts";

type Signal = AbortSignal | Cancellation | undefined;

export interface RetryPolicy {
  /** Whether another try could mend this failure. */
  when(error: unknown): boolean;
  pauseMs: number | ((failures: number) => number);
  /** No try starts after this moment, on the clock of `performance.now`. The last failure is thrown instead. */
  deadline?: number;
  /** When one of these has aborted, its reason is thrown in place of the next try. */
  signals?: Signal[];
}

/** Runs work until it succeeds, or the policy gives up. */
export async function retry<T>(work: () => Promise<T>, policy: RetryPolicy): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (!policy.when(error)) throw error;
      const { pauseMs, deadline = Number.POSITIVE_INFINITY, signals = [] } = policy;
      const ms = typeof pauseMs === "number" ? pauseMs : pauseMs(failures);
      if (performance.now() + ms >= deadline) throw error;
      await pause(ms, ...signals);
      for (const signal of signals) signal?.throwIfAborted();
    }
  }
}

/** Waits, but no longer than until an AbortSignal among these aborts. */
export function pause(ms: number, ...signals: Signal[]): Promise<void> {
  return new Promise((resolve) => {
    const signal = AbortSignal.any(signals.filter((given) => given instanceof AbortSignal));
    if (signal.aborted) return resolve();
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
  });
}

/** Doubles up to a second. The jitter keeps the clients of a lost replica from all coming back at once. */
export function backoffMs(failures: number): number {
  return Math.min(1000, 10 * 2 ** failures) * (0.5 + Math.random() / 2);
}
