import type { Band, Queue } from "../../model/queue.ts";
import type { Backlog } from "./read-backlog.ts";

export interface BandStatus extends Band {
  waiting: number;
  oldestWaitMs: number | null;
  breachingSla: boolean;
}

export function bandStatuses(queue: Queue, backlog: Backlog): BandStatus[] {
  return queue.bands.map((band, number) => {
    const { waiting = 0, oldestWaitMs = null } = backlog.bands.get(number) ?? {};
    return {
      ...band,
      waiting,
      oldestWaitMs,
      breachingSla: band.slaMs !== null && (oldestWaitMs ?? 0) > band.slaMs,
    };
  });
}

export function oldestWaitOf(backlog: Backlog): number | null {
  const waits = [...backlog.bands.values()].flatMap((band) => band.oldestWaitMs ?? []);
  return waits.length > 0 ? Math.max(...waits) : null;
}
