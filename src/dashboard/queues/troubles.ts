import type { QueueSummary } from "../api/queues.ts";
import { duration, plural } from "../format.ts";
import type { Route } from "../route.ts";

/** Something about a queue that needs an operator. */
export interface Trouble {
  queue: string;
  /** The lower, the more pressing. */
  rank: number;
  tone: "FAILED" | "SCHEDULED";
  text: string;
  /** Where to go about it. */
  to: Route;
}

/** The most pressing comes first. */
export function troublesOf({ name: queue, bands, counts, paused }: QueueSummary): Trouble[] {
  const troubles: Trouble[] = bands
    .filter((band) => band.breachingSla)
    .map(({ name: band, slaMs, oldestWaitMs }) => ({
      queue,
      rank: 0,
      tone: "FAILED",
      text: `Band ${band} is over its ${duration(slaMs)} SLA: oldest ${duration(oldestWaitMs)}`,
      to: { queue, band },
    }));
  if (counts.failed > 0)
    troubles.push({
      queue,
      rank: 1,
      tone: "FAILED",
      text: plural(counts.failed, "dead letter"),
      to: { queue, state: "FAILED" },
    });
  if (paused && counts.waiting > 0)
    troubles.push({
      queue,
      rank: 2,
      tone: "SCHEDULED",
      text: `Paused with ${plural(counts.waiting, "ticket")} waiting`,
      to: { queue },
    });
  return troubles;
}

/** Orders queues by their most pressing trouble. Counts play no part, so that rows do not move as they change. */
export const troubleRank = (queue: QueueSummary): number => troublesOf(queue)[0]?.rank ?? 3;
