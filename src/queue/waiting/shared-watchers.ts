import type { Notifier } from "./notifier.ts";

export interface Watcher {
  /** Called when the queue may have changed. */
  wake(): void;
  stop(): void;
}

/** Keeps one watcher of a queue for all who need it. It starts when the first joins, and stops when the last leaves. */
export class SharedWatchers<Shared extends Watcher> {
  readonly #entries = new Map<string, { watcher: Shared; users: number; unwatch(): void }>();
  readonly #notifier: Notifier;
  readonly #create: (queue: string) => Shared;

  constructor(notifier: Notifier, create: (queue: string) => Shared) {
    this.#notifier = notifier;
    this.#create = create;
  }

  /** A queue has one watcher for each `name`. Call `leave` once. */
  join(queue: string, name = ""): { watcher: Shared; leave(): void } {
    const key = `${queue} ${name}`;
    const entry = this.#entries.get(key) ?? this.#start(queue);
    this.#entries.set(key, entry);
    entry.users++;
    const leave = (): void => {
      if (--entry.users > 0) return;
      this.#entries.delete(key);
      entry.unwatch();
      entry.watcher.stop();
    };
    return { watcher: entry.watcher, leave };
  }

  find(queue: string, name = ""): Shared | undefined {
    return this.#entries.get(`${queue} ${name}`)?.watcher;
  }

  #start(queue: string): { watcher: Shared; users: number; unwatch(): void } {
    const watcher = this.#create(queue);
    return { watcher, users: 0, unwatch: this.#notifier.watch(queue, () => watcher.wake()) };
  }
}
