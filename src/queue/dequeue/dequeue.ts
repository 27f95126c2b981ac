import { LRUCache } from "lru-cache";
import { onlyRow } from "../../db/database.ts";
import { column, type FunctionCall } from "../../db/define-function.ts";
import { integer, integerArray, text } from "../../db/sql-types.ts";
import { splitAnswers } from "../../model/batcher.ts";
import type { Cancellation } from "../../model/caller.ts";
import { checkIdentifier, checkRange, checkWait, type Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import type { TicketState } from "../../model/states.ts";
import type { Instant, Ticket } from "../../model/ticket.ts";
import { type Operation, step } from "../dispatch/dispatcher.ts";
import type { Store } from "../dispatch/store.ts";
import { parseDequeued } from "./dequeued-ticket.ts";

// What claims and drains have in common.

export interface DequeueOptions {
  queue: string;
  band?: Maybe<string>;
  limit: number;
  waitMs: number;
}

export function checkDequeue({ queue, band, limit, waitMs }: DequeueOptions): void {
  checkIdentifier("queue", queue);
  checkIdentifier("band", band);
  checkRange("limit", limit, 1, limits.listItems);
  checkWait(waitMs);
}

export const dequeueArguments = {
  queue: text,
  limits: integerArray,
  maxBytes: integer,
  bandName: text,
  givenCredits: integerArray,
};

export const dequeueColumns = {
  tickets: column<string | null>(),
  at: column<Instant>(),
  /** The statement stopped at the byte limit, so the line may not be empty. */
  cutShort: column<boolean | null>(),
  credits: column<number[] | null>(),
  /** When a rate limit will allow another ticket. */
  retryInMs: column<number | null>(),
};

export interface Dequeued<Item> extends Pick<typeof dequeueColumns, "cutShort" | "retryInMs"> {
  items: Item[];
}

/** How claims, or drains, differ from the other. */
interface Kind<Call, Row, Item> {
  name: "claim" | "drain";
  state: TicketState;
  /** `shared` holds the values of `dequeueArguments`. `itemsOf` makes one call's answer from its tickets. */
  prepare(
    shared: {
      queue: string;
      limits: number[];
      maxBytes: number;
      bandName: Maybe<string>;
      givenCredits: Maybe<number[]>;
    },
    calls: Call[],
  ): { statement: FunctionCall<Row>; itemsOf(tickets: Ticket[], row: Row, callIndex: number): Item[] };
}

/** Stopping here leaves room for one more payload of the largest size. */
const maxBytes = limits.answerBytes - limits.valueBytes;

/** Gives the operation that serves calls for one band, or for all. The first call gets the first tickets, and so on. */
export function dequeueOperations<Call extends DequeueOptions, Row extends typeof dequeueColumns, Item>(
  kind: Kind<Call, Row, Item>,
): (band: Maybe<string>) => Operation<Call, Dequeued<Item>> {
  /** For each queue with bands, where its weighted round robin stands on this replica. */
  const credits = new LRUCache<string, number[]>({ max: 10_000 });

  return (bandName) => ({
    name: bandName == null ? kind.name : `${kind.name} ${bandName}`,
    stage: kind.name === "claim" ? "claim" : undefined,
    prepare(queue, calls) {
      const callLimits = calls.map((call) => call.limit);
      const shared = { queue, limits: callLimits, maxBytes, bandName, givenCredits: credits.get(queue) };
      const { statement, itemsOf } = kind.prepare(shared, calls);
      return step([statement], ([rows]) => {
        const row = onlyRow(rows);
        const { cutShort, retryInMs } = row;
        if (row.credits) credits.set(queue, row.credits);
        const tickets = parseDequeued(queue, kind.state, row.tickets);
        const outputs = splitAnswers(tickets, callLimits).map((own, index) => ({
          items: itemsOf(own, row, index),
          cutShort,
          retryInMs,
        }));
        return { outputs, moved: tickets.length };
      });
    },
  });
}

/** Takes tickets, and waits up to the call's `waitMs` for the first. */
export async function dequeue<Call extends DequeueOptions, Item>(
  { dispatcher, waitLists }: Store,
  operation: Operation<Call, Dequeued<Item>>,
  call: Call,
  cancellation: Cancellation,
): Promise<Item[]> {
  const { queue, limit, waitMs } = call;
  const waitingSince = waitMs > 0 ? performance.now() : undefined;

  async function attempt(tryAgainIn: (ms: number) => void): Promise<Item[] | undefined> {
    const { items, cutShort, retryInMs } = await dispatcher.run(
      { queue, operation, input: call, waitingSince },
      limit,
      cancellation,
    );
    if (items.length > 0) return items;
    // The calls before this one filled the answer.
    if (cutShort) return attempt(tryAgainIn);
    if (retryInMs !== null) tryAgainIn(retryInMs);
    return undefined;
  }

  return (
    (await waitLists.wait(queue, operation.name, { attempt, weight: limit, waitMs, cancellation })) ?? []
  );
}
