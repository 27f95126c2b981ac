import type { VNode } from "preact";
import type { QueueSummary } from "../api/queues.ts";

export function QueueBadges({ queue }: { queue: QueueSummary }): VNode {
  return (
    <>
      {queue.paused && (
        <span class="badge SCHEDULED">{queue.pausedUntil ? "Paused by a worker" : "Paused"}</span>
      )}{" "}
      {queue.bands.some((band) => band.breachingSla) && <span class="badge FAILED">Over SLA</span>}
    </>
  );
}
