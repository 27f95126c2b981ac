import { setTimeout as sleep } from "node:timers/promises";
import { retryWhileUnavailable } from "../../db/errors.ts";
import type { Cancellation } from "../../model/caller.ts";
import { checkIdentifier } from "../../model/checks.ts";
import { errorFor } from "../../model/errors.ts";
import type { Queue } from "../../model/queue.ts";
import { Wakeup } from "../../model/wakeup.ts";
import type { Notifier } from "../waiting/notifier.ts";
import { bandStatuses } from "./band-status.ts";
import type { Backlog } from "./read-backlog.ts";

interface QueueSources {
  notifier: Notifier;
  readQueue(name: string): Promise<Queue | undefined>;
  readBacklog(queueId: number): Promise<Backlog>;
}

const gapMs = 250;

/** The queue now, or as soon as it exists, and again when its settings, counts or breaches differ. */
export function followQueue(
  { notifier, readQueue, readBacklog }: QueueSources,
  name: string,
  cancellation: Cancellation,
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
    const wakeup = new Wakeup(cancellation);
    const unwatch = notifier.watch(name, wakeup.wake);
    try {
      for (let told: string | undefined; ; await wakeup.wait()) {
        const seen = await retryWhileUnavailable(cancellation, look);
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
