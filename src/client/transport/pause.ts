/** Waits, but no longer than until a signal aborts. */
export function pause(ms: number, ...signals: (AbortSignal | undefined)[]): Promise<void> {
  return new Promise((resolve) => {
    const signal = AbortSignal.any(signals.filter((given) => given !== undefined));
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

/** Jittered, so that the clients of a lost replica do not all come back at once. */
export function backoffMs(failures: number): number {
  return Math.min(1000, 10 * 2 ** failures) * (0.5 + Math.random() / 2);
}
