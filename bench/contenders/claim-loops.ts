import { setTimeout as sleep } from "node:timers/promises";
import type { Consumer } from "./contender.ts";

/** Runs loops for a contender that has no worker of its own. `serve` answers with how many tickets it completed, and may go on until they stop. */
export function startClaimLoops(
  count: number,
  serve: (isStopping: () => boolean) => Promise<number>,
): Consumer {
  let stopping = false;
  const loop = async (): Promise<void> => {
    while (!stopping) {
      // Spinning on an empty queue would take the cores from the loops that still hold tickets.
      if ((await serve(() => stopping)) === 0) await sleep(5);
    }
  };
  // No catch: a failed call voids the run, and the unhandled rejection ends its process.
  const loops = Promise.all(Array.from({ length: count }, loop));
  return {
    async stop() {
      stopping = true;
      await loops;
    },
  };
}
