import type { VNode } from "preact";
import type { Queue } from "../api/queues.ts";

export function QueueBadges({ queue }: { queue: Queue }): VNode {
  return (
    <>
      {queue.paused && <span class="badge SCHEDULED">Paused</span>}
      {queue.bands.some((band) => band.breachingSla) && <span class="badge FAILED">SLA breached</span>}
    </>
  );
}
