import type { Log } from "../model/log.ts";
import { Wakeup } from "../model/wakeup.ts";
import { describeError } from "./errors.ts";

export interface PeriodicTask {
  /** Runs it again as soon as it can. A task that is failing keeps to its period. */
  wake(): void;
  /** Waits for the round in progress. */
  stop(): Promise<void>;
}

/** Runs a task now, and again `everyMs` after each round, or sooner if the round gives a shorter delay. */
export function runPeriodically(
  task: string,
  everyMs: number,
  log: Log,
  round: () => Promise<unknown>,
): PeriodicTask {
  const wakeup = new Wakeup();
  let stopped = false;
  let failing = false;

  async function attempt(): Promise<number> {
    try {
      const delayMs = await round();
      if (failing) log.info({ task }, "a task works again");
      failing = false;
      return typeof delayMs === "number" ? Math.min(delayMs, everyMs) : everyMs;
    } catch (error) {
      if (!failing && !stopped)
        log.warn({ task, ...describeError(error) }, "a task failed and will be retried");
      failing = true;
      return everyMs;
    }
  }

  async function run(): Promise<void> {
    while (!stopped) await wakeup.wait(await attempt());
  }

  const done = run();
  return {
    wake() {
      if (!failing) wakeup.wake();
    },
    stop() {
      stopped = true;
      wakeup.wake();
      return done;
    },
  };
}
