import { LRUCache } from "lru-cache";
import { hasReason } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { describeError } from "./errors.ts";

const firstPauseMs = 250;
const longestPauseMs = 4000;

/**
 * Keeps one failing queue, table or schedule from stopping a maintenance task for the others. It is logged once, and
 * then skipped for a time that doubles with each failure.
 */
export class Backoffs {
  // A subject that is deleted while it fails is never tried again, so entries also expire.
  readonly #failing = new LRUCache<string, { until: number; pauseMs: number }>({
    ttl: 60_000,
    ttlAutopurge: true,
  });
  readonly #log: Log;
  readonly #warning: string;

  constructor(log: Log, warning: string) {
    this.#log = log;
    this.#warning = warning;
  }

  isPaused(subject: string): boolean {
    return performance.now() < (this.#failing.get(subject)?.until ?? 0);
  }

  paused(): string[] {
    return [...this.#failing.keys()].filter((subject) => this.isPaused(subject));
  }

  /** Gives what the work gives, or undefined if it was passed over or failed. Only an outage is thrown on. */
  async attempt<T>(subject: string, fields: object, work: () => Promise<T> | T): Promise<T | undefined> {
    if (this.isPaused(subject)) return undefined;
    try {
      const result = await work();
      this.succeeded(subject);
      return result;
    } catch (error) {
      this.failed(subject, fields, describeError(error).reason);
      if (hasReason(error, "DATABASE_UNAVAILABLE", "DATABASE_READ_ONLY")) throw error;
      return undefined;
    }
  }

  succeeded(subject: string): void {
    this.#failing.delete(subject);
  }

  failed(subject: string, fields: object, reason: string): void {
    const before = this.#failing.get(subject);
    if (!before) this.#log.warn({ ...fields, reason }, this.#warning);
    const pauseMs = before ? Math.min(2 * before.pauseMs, longestPauseMs) : firstPauseMs;
    this.#failing.set(subject, { until: performance.now() + pauseMs, pauseMs });
  }
}
