import type { Log } from "../model/log.ts";
import { describeError } from "./errors.ts";

export interface PeriodicTask {
  /** Runs it again as soon as it can. */
  wake(): void;
  /** Waits for the round in progress. */
  stop(): Promise<void>;
}

/** Runs a chore now, and again `everyMs` after each round, or sooner if the round gives a shorter delay. */
export function runPeriodically(
  chore: string,
  everyMs: number,
  log: Log,
  round: () => Promise<unknown>,
): PeriodicTask {
  let stopped = false;
  let woken = false;
  let failing = false;
  let interrupt = (): void => {};

  async function attempt(): Promise<number> {
    try {
      const delayMs = await round();
      if (failing) log.info({ chore }, "a chore works again");
      failing = false;
      return typeof delayMs === "number" ? Math.min(delayMs, everyMs) : everyMs;
    } catch (error) {
      if (!failing && !stopped)
        log.warn({ chore, ...describeError(error) }, "a chore failed and will be retried");
      failing = true;
      return everyMs;
    }
  }

  async function run(): Promise<void> {
    while (!stopped) {
      woken = false;
      const delayMs = await attempt();
      if (stopped || (woken && !failing)) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, delayMs);
        interrupt = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  const done = run();
  return {
    wake() {
      woken = true;
      if (!failing) interrupt();
    },
    stop() {
      stopped = true;
      interrupt();
      return done;
    },
  };
}
