import { setTimeout as sleep } from "node:timers/promises";
import type { Cancellation } from "../../model/caller.ts";
import { hasCode } from "../../model/errors.ts";

/** Repeats a subscription's read until the database answers: an outage delays a subscriber, and does not end it. */
export async function retryWhileUnavailable<T>(
  cancellation: Cancellation,
  read: () => Promise<T>,
): Promise<T> {
  for (;;) {
    try {
      return await read();
    } catch (error) {
      if (!hasCode(error, "UNAVAILABLE")) throw error;
      await sleep(250);
      cancellation.throwIfAborted();
    }
  }
}
