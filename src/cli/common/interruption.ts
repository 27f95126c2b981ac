export const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns a signal to stop into an abort, so that a command can account for what is in flight. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of stopSignals) {
    process.on(name, () => controller.abort(new Error(`Stopped by ${name}.`)));
  }
  return controller.signal;
}
