import { setTimeout as sleep } from "node:timers/promises";
import type { Listener } from "../../db/listener.ts";

/** How often anything that waits on a queue checks it anyway, in case a notification was lost. */
export const pollMs = 1000;
/** A busy queue notifies other replicas at most once in this time. */
const notificationGapMs = 10;

/** Says that a queue has changed, to everything on any replica that waits for it to. */
export class Notifier {
  /** The replica is stopping, so every wait ends as if its time were up. */
  closing = false;
  /** Called when this replica has changed any queue. */
  afterOwnChange: (() => void) | undefined;
  readonly #watchers = new Map<string, Set<() => void>>();
  readonly #unsent = new Set<string>();
  readonly #listener: Listener;
  readonly #poll: NodeJS.Timeout;
  #sending: Promise<void> | undefined;

  constructor(listener: Listener) {
    this.#listener = listener;
    listener.on("queue", (queue) => this.#wake(queue));
    this.#poll = setInterval(() => this.#wakeAll(), pollMs).unref();
  }

  /** Gives the function that stops watching. */
  watch(queue: string, watcher: () => void): () => void {
    const watchers = this.#watchers.get(queue) ?? new Set();
    this.#watchers.set(queue, watchers.add(watcher));
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.#watchers.delete(queue);
    };
  }

  /** Call after the commit. */
  changed(queue: string): void {
    this.#wake(queue);
    this.afterOwnChange?.();
    this.#unsent.add(queue);
    this.#sending ??= this.#send();
  }

  endWaits(): void {
    this.closing = true;
    this.#wakeAll();
  }

  async stop(): Promise<void> {
    clearInterval(this.#poll);
    await this.#sending;
  }

  #wakeAll(): void {
    for (const queue of [...this.#watchers.keys()]) this.#wake(queue);
  }

  #wake(queue: string): void {
    for (const watcher of this.#watchers.get(queue) ?? []) watcher();
  }

  async #send(): Promise<void> {
    // This replica's own answers and wake-ups go first.
    await sleep(1);
    while (this.#unsent.size > 0) {
      const queues = [...this.#unsent];
      this.#unsent.clear();
      await this.#listener.send("queue", queues);
      await sleep(notificationGapMs);
    }
    this.#sending = undefined;
  }
}
