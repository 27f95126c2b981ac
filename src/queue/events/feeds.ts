import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { retryWhileUnavailable } from "../../db/errors.ts";
import { type PeriodicTask, runPeriodically } from "../../db/periodic.ts";
import { Cancellation } from "../../model/caller.ts";
import { errorFor } from "../../model/errors.ts";
import type { Log } from "../../model/log.ts";
import type { Ticket } from "../../model/ticket.ts";
import type { Store } from "../dispatch/store.ts";
import type { TicketReader } from "../tickets/read-tickets.ts";
import { pollMs } from "../waiting/notifier.ts";
import { SharedWatchers } from "../waiting/shared-watchers.ts";
import { type LoggedEvent, type LogPage, readLog } from "./read-log.ts";

/** A subscriber further behind than this is served from older pages. */
const keptEvents = 20_000;

/**
 * Tickets are read this many at a time: few enough for their payloads to fit in memory, and enough to spread the cost
 * of a statement.
 */
const ticketsReadAhead = 64;

interface FeedSources {
  readTicket: TicketReader;
  readLog(queue: string, after: number | null): Promise<LogPage>;
}

/** One queue's log and the tickets that it names, read once for all its subscribers on this replica. */
export class Feed {
  /** Its `events` are consecutive and end at `head`. Undefined until the first read. */
  recent: LogPage | undefined;
  readonly listeners = new Set<() => void>();
  readonly #sources: FeedSources;
  readonly #queue: string;
  readonly #loop: PeriodicTask;
  /** Ends when the last subscriber has left. */
  readonly #cancellation = new Cancellation();
  readonly #olderPages = new LRUCache<number, LogPage>({
    maxSize: 2 * keptEvents,
    sizeCalculation: (page) => Math.max(page.events.length, 500),
    ttl: 5000,
    ttlAutopurge: true,
  });
  /**
   * Older pages are read one at a time, so that subscribers who resume together find the page that the first of them
   * read.
   */
  readonly #inOrder = pLimit(1);
  readonly #tickets = new Map<LoggedEvent, Promise<Ticket | null>>();

  constructor(sources: FeedSources, queue: string, log: Log) {
    this.#sources = sources;
    this.#queue = queue;
    this.#loop = runPeriodically("follow events", pollMs, log, () => this.#readRecent());
  }

  wake(): void {
    this.#loop.wake();
  }

  /** A page that holds the event after a position, if there is one. It may start earlier. */
  pageAfter(queueId: number, position: number): Promise<LogPage> {
    const holdsNext = (page: LogPage): boolean => {
      const index = position + 1 - (page.events[0]?.position ?? 0);
      // A subscriber who came before the queue did has no id for it yet.
      return (queueId === 0 || page.queueId === queueId) && index >= 0 && index < page.events.length;
    };
    return this.#inOrder(async () => {
      const known = this.#olderPages.find(holdsNext);
      if (known) return known;
      const page = await retryWhileUnavailable(this.#cancellation, () =>
        this.#sources.readLog(this.#queue, position),
      );
      this.#olderPages.set(position, page);
      return page;
    });
  }

  /** Reads an event's ticket along with those of the next events, and forgets them before they go stale. */
  ticketOf(events: LoggedEvent[], index: number): Promise<Ticket | null> {
    const event = events[index];
    if (event && !this.#tickets.has(event)) {
      const unread = events.slice(index, index + ticketsReadAhead).filter((each) => !this.#tickets.has(each));
      const reads = unread.map((each) => {
        const read = retryWhileUnavailable(this.#cancellation, () => this.#sources.readTicket(each.ticketId));
        this.#tickets.set(each, read);
        return read;
      });
      const forget = (): void => {
        for (const each of unread) this.#tickets.delete(each);
      };
      void Promise.allSettled(reads).then(() =>
        reads.length > 1 ? setTimeout(forget, 100).unref() : forget(),
      );
    }
    return (event && this.#tickets.get(event)) ?? Promise.resolve(null);
  }

  stop(): void {
    this.#cancellation.abort(errorFor("CONNECTION_LOST", "The feed has no subscribers."));
    this.#olderPages.clear();
    void this.#loop.stop();
  }

  async #readRecent(): Promise<number | undefined> {
    const known = this.recent;
    const page = await this.#sources.readLog(this.#queue, known?.head ?? null);
    const continues = known && known.queueId === page.queueId && known.head >= page.trimmed;
    if (continues && page.events.length === 0) return undefined;

    const events = continues ? known.events : [];
    if (continues) for (const event of page.events) events.push(event);
    if (events.length > 2 * keptEvents) events.splice(0, events.length - keptEvents);
    this.recent = { ...page, events, head: events.at(-1)?.position ?? page.head };
    for (const listener of this.listeners) listener();
    return this.recent.head < page.head ? 0 : undefined;
  }
}

export type Feeds = SharedWatchers<Feed>;

export function sharedFeeds({ db, notifier }: Store, readTicket: TicketReader, log: Log): Feeds {
  // However many queues are watched, their reads leave the rest of the pool to other calls.
  const limit = pLimit(2);
  const sources: FeedSources = { readTicket, readLog: (queue, after) => limit(readLog, db, queue, after) };
  return new SharedWatchers(notifier, (queue) => new Feed(sources, queue, log));
}
