import { constants } from "node:os";

const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

type StopSignal = (typeof stopSignals)[number];

/** Ends the process by the signal itself, so that a shell sees why, or else with the status that a shell would give. */
function die(name: StopSignal): void {
  process.removeAllListeners(name).kill(process.pid, name);
  process.exit(128 + constants.signals[name]);
}

/** Replaces what a signal to stop does. By default it ends the process at once. */
export function handleStopSignals(handle: (name: StopSignal) => void = die): void {
  for (const name of stopSignals) {
    // The new listener comes first, so that there is no moment without one.
    const earlier = process.listeners(name);
    process.on(name, () => handle(name));
    for (const listener of earlier) process.off(name, listener);
  }
}

/** Turns a signal to stop into an abort, so that a command can account for what is in flight. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  handleStopSignals((name) => controller.abort(new Error(`Stopped by ${name}.`)));
  return controller.signal;
}
