import type { Database } from "../../db/database.ts";
import type { Caller, Cancellation } from "../../model/caller.ts";
import { checkIdentifier, type Maybe } from "../../model/checks.ts";
import { errorFor } from "../../model/errors.ts";
import type { EventKind, Ticket } from "../../model/ticket.ts";
import { Wakeup } from "../../model/wakeup.ts";
import { decodeCursor, encodeCursor, isWhole } from "../tickets/cursors.ts";
import type { Feeds } from "./feeds.ts";
import { type LoggedEvent, type LogPage, readLog } from "./read-log.ts";

export interface TicketEvent extends LoggedEvent {
  queue: string;
  /** The same for every subscriber who gets this event, and for no other event. */
  identity: string;
  cursor(): string;
  ticket(): Promise<Ticket | null>;
}

export interface FollowOptions {
  queue: string;
  kinds?: Maybe<EventKind[]>;
  after?: Maybe<string>;
}

/** The queue's id tells a deleted queue's cursor from its successor's. */
interface Bookmark {
  queueId: number;
  position: number;
}

const cursorAt = (queue: string, queueId: number, position: number): string =>
  encodeCursor(`events ${queue}`, [queueId, position]);

const readBounds = (db: Database, caller: Caller, queue: string): Promise<LogPage> =>
  db.lookUp(caller, () => readLog(db, queue, null));

export async function eventCursor(db: Database, caller: Caller, queue: string): Promise<string> {
  checkIdentifier("queue", queue);
  const { queueId, head } = await readBounds(db, caller, queue);
  return cursorAt(queue, queueId, head);
}

/** Checks the arguments and fixes the starting point before it returns; the events follow. */
export async function followEvents(
  { db, feeds }: { db: Database; feeds: Feeds },
  { queue, kinds, after }: FollowOptions,
  caller: Caller,
): Promise<AsyncGenerator<TicketEvent>> {
  checkIdentifier("queue", queue);
  const given = after == null ? undefined : decodeCursor(`events ${queue}`, after, [isWhole, isWhole]);
  const bounds = await readBounds(db, caller, queue);
  const bookmark = { queueId: given?.[0] ?? bounds.queueId, position: given?.[1] ?? bounds.head };
  checkBookmark(bookmark, kinds, bounds);
  // A list may name a kind any number of times, and every event is looked for in it.
  const distinctKinds = kinds && [...new Set(kinds)];
  return follow(feeds, queue, distinctKinds, bookmark, caller.cancellation);
}

function checkBookmark(bookmark: Bookmark, kinds: Maybe<EventKind[]>, page: LogPage): void {
  const { queueId, head, trimmed, trimmedByKind } = page;
  if (bookmark.queueId === 0) bookmark.queueId = queueId;
  if (bookmark.queueId !== queueId)
    throw errorFor("QUEUE_DELETED", "The queue of this cursor has been deleted.", { path: ["after"] });
  // A subscriber to a rare kind of event may have a cursor older than the log, and yet have missed nothing.
  const lastMissed = kinds
    ? kinds.reduce((last, kind) => Math.max(last, trimmedByKind[kind] ?? 0), 0)
    : trimmed;
  if (bookmark.position < lastMissed || bookmark.position > head) {
    throw errorFor("EVENTS_GONE", "The events after this cursor are no longer kept.", { path: ["after"] });
  }
  bookmark.position = Math.max(bookmark.position, trimmed);
}

/** The most events that one subscriber keeps from being freed. */
const chunkSize = 256;

/**
 * A subscriber keeps only its position and pulls events from there, so a slow one delays nobody and needs no buffer.
 */
async function* follow(
  feeds: Feeds,
  queue: string,
  kinds: Maybe<EventKind[]>,
  bookmark: Bookmark,
  cancellation: Cancellation,
): AsyncGenerator<TicketEvent> {
  const wakeup = new Wakeup(cancellation);
  const { watcher: feed, leave } = feeds.join(queue);
  feed.listeners.add(wakeup.wake);

  async function nextEvents(): Promise<LoggedEvent[]> {
    let page = feed.recent;
    if (!page) return [];
    if (page.queueId !== bookmark.queueId || page.head - bookmark.position > page.events.length) {
      page = await feed.pageAfter(bookmark.queueId, bookmark.position);
      checkBookmark(bookmark, kinds, page);
    }
    const first = bookmark.position + 1 - (page.events[0]?.position ?? 0);
    return page.events.slice(first, first + chunkSize);
  }

  try {
    for (;;) {
      cancellation.throwIfAborted();
      const events = await nextEvents();
      if (events.length === 0) await wakeup.wait();
      const wanted = kinds ? events.filter((event) => kinds.includes(event.kind)) : events;
      for (const [index, { position, kind, at, ticketId }] of wanted.entries()) {
        yield {
          position,
          kind,
          at,
          ticketId,
          queue,
          identity: `${bookmark.queueId} ${position}`,
          cursor: () => cursorAt(queue, bookmark.queueId, position),
          ticket: () => feed.ticketOf(wanted, index),
        };
      }
      bookmark.position = events.at(-1)?.position ?? bookmark.position;
    }
  } finally {
    feed.listeners.delete(wakeup.wake);
    leave();
  }
}
