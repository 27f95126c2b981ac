import { setTimeout as sleep } from "node:timers/promises";
import type { Presence } from "../../model/caller.ts";
import { checkIdentifier } from "../../model/checks.ts";
import { errorFor } from "../../model/errors.ts";
import type { Queue } from "../../model/queue.ts";
import { Bell } from "../bell.ts";
import { outlastOutage } from "../outlast.ts";
import type { Backlog } from "../read-backlog.ts";
import type { Signals } from "../signals.ts";
import { bandStatuses } from "../stats/band-status.ts";

interface QueueSources {
  signals: Signals;
  readQueue(name: string): Promise<Queue | undefined>;
  readBacklog(queueId: number): Promise<Backlog>;
}

const gapMs = 250;

/** The queue now, or as soon as it exists, and again when its settings, counts or breaches differ. */
export function followQueue(
  { signals, readQueue, readBacklog }: QueueSources,
  name: string,
  presence: Presence,
): AsyncGenerator<Queue> {
  checkIdentifier("name", name);

  async function look(): Promise<{ queue: Queue; news: string } | undefined> {
    const queue = await readQueue(name);
    if (!queue) return undefined;
    const backlog = await readBacklog(queue.id);
    const bands = bandStatuses(queue, backlog).map((band) => [band.waiting, band.breachingSla]);
    return { queue, news: JSON.stringify([queue, backlog.counts, bands]) };
  }

  async function* updates(): AsyncGenerator<Queue> {
    const bell = new Bell(presence);
    const unwatch = signals.watch(name, bell.ring);
    try {
      for (let told: string | undefined; ; await bell.wait()) {
        const seen = await outlastOutage(presence, look);
        if (told && !seen) throw errorFor("QUEUE_NOT_FOUND", "The queue has been deleted.");
        if (seen && seen.news !== told) yield seen.queue;
        told = seen?.news;
        await sleep(gapMs);
      }
    } finally {
      unwatch();
    }
  }
  return updates();
}
