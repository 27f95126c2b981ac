import { type Loop, repeat } from "../../db/repeat.ts";
import type { Log } from "../../model/log.ts";
import { pollMs } from "../signals.ts";
import type { Store } from "../store.ts";
import { type LogPage, readLog } from "./read-log.ts";

/** A subscriber further behind than this reads the database for itself. */
const keptEvents = 20_000;

/** The recent end of one queue's log, read once for all its subscribers on this replica. */
export class Feed {
  /** Its `events` are consecutive and end at `head`. Undefined until the first read. */
  recent: LogPage | undefined;
  readonly listeners = new Set<() => void>();
  readonly #loop: Loop;
  readonly #unwatch: () => void;

  constructor({ db, signals }: Store, queue: string, log: Log) {
    this.#loop = repeat("follow events", pollMs, log, async () => {
      const known = this.recent;
      const page = await readLog(db, queue, known?.head ?? null);
      const continues = known && known.queueId === page.queueId && known.head >= page.trimmed;
      if (continues && page.events.length === 0) return undefined;

      const events = continues ? known.events : [];
      if (continues) for (const event of page.events) events.push(event);
      if (events.length > 2 * keptEvents) events.splice(0, events.length - keptEvents);
      this.recent = { ...page, events, head: events.at(-1)?.position ?? page.head };
      for (const listener of this.listeners) listener();
      return this.recent.head < page.head ? 0 : undefined;
    });
    this.#unwatch = signals.watch(queue, () => this.#loop.wake());
  }

  stop(): void {
    this.#unwatch();
    void this.#loop.stop();
  }
}

export class Feeds {
  readonly #feeds = new Map<string, Feed>();
  readonly #store: Store;
  readonly #log: Log;

  constructor(store: Store, log: Log) {
    this.#store = store;
    this.#log = log;
  }

  /** Calls the listener whenever the queue has new events, until `leave` is called. */
  join(queue: string, listener: () => void): { feed: Feed; leave(): void } {
    const feed = this.#feeds.get(queue) ?? new Feed(this.#store, queue, this.#log);
    this.#feeds.set(queue, feed);
    feed.listeners.add(listener);
    return {
      feed,
      leave: () => {
        if (!feed.listeners.delete(listener) || feed.listeners.size > 0) return;
        this.#feeds.delete(queue);
        feed.stop();
      },
    };
  }
}
