import { errorFor, hasCode, hasReason, type TicketqError } from "../../model/errors.ts";
import { backoffMs, retry } from "../../model/retry.ts";
import { Wakeup } from "../../model/wakeup.ts";
import { harmless } from "../harmless.ts";
import { checkOperation } from "./check-operation.ts";
import type { Document, Operation } from "./document.ts";
import { errorIn, isTransient } from "./errors.ts";
import type { Abortable } from "./request.ts";
import type { Transport } from "./transport.ts";

export interface StreamOptions extends Abortable {
  /** Told once when the stream has failed to reconnect for the client's `timeoutMs`. It goes on trying. `console.error` by default. */
  onError?: ((error: unknown) => void) | undefined;
}

export interface StreamPlan<Data, Variables, Item> extends StreamOptions {
  query: Document<Data, Variables>;
  /** Takes the query's place for a key that may not see all its fields. */
  publicQuery?: string;
  /** Asked at each start, with the last item that the consumer was given. */
  variables(last: Item | undefined, signal: AbortSignal): Variables | Promise<Variables>;
  item(data: Data): Item;
  /** The most items held for a slow consumer. */
  capacity: number;
  /** Whether starting again loses nothing. If so, only `isLast` or a lasting error ends the stream. */
  resumable: boolean;
  isLast?(item: Item): boolean;
}

export type Stream = <Data, Variables extends Operation["variables"], Item>(
  plan: StreamPlan<Data, Variables, Item>,
) => AsyncIterableIterator<Item>;

export function streamer(transport: Transport, timeoutMs: number): Stream {
  return <Data, Variables extends Operation["variables"], Item>(plan: StreamPlan<Data, Variables, Item>) => {
    const leaving = new AbortController();
    const signal = plan.signal ? AbortSignal.any([plan.signal, leaving.signal]) : leaving.signal;

    const isOver = (): boolean => signal.aborted || transport.closed.aborted;
    let query: string = plan.query;
    let last: Item | undefined;
    let results: AsyncGenerator<unknown> | undefined;

    /** Subscribes first, if there is no subscription now. */
    async function nextResult(): Promise<IteratorResult<unknown>> {
      try {
        results ??= subscribeOnce(
          transport,
          checkOperation(query, await plan.variables(last, signal)),
          plan.capacity,
          signal,
        );
        const result = await results.next();
        if (result.done && plan.resumable)
          throw errorFor("CONNECTION_LOST", "The replica ended the subscription.");
        return result;
      } catch (error) {
        results = undefined;
        if (!hasReason(error, "FIELD_NOT_ALLOWED") || !plan.publicQuery || query !== plan.query) throw error;
        query = plan.publicQuery;
        return nextResult();
      }
    }

    /** Reconnects until there is a result, and says so once if that takes longer than a call may. */
    function nextResultInTheEnd(): Promise<IteratorResult<unknown>> {
      let [failedAt, reportAt] = [Number.NEGATIVE_INFINITY, 0];
      function when(error: unknown): boolean {
        if (!plan.resumable || !(isTransient(error) || transport.canRenewKey(error)) || isOver())
          return false;
        const now = performance.now();
        // A subscription with nothing to deliver sends no confirmation, so it counts as working once it has stayed
        // open for a while.
        if (now - failedAt > 2 * timeoutMs + 1000) reportAt = now + timeoutMs;
        failedAt = now;
        if (now >= reportAt) {
          reportAt = Number.POSITIVE_INFINITY;
          harmless(plan.onError ?? console.error)(error);
        }
        return true;
      }
      return retry(nextResult, { when, pauseMs: backoffMs, signals: [signal, transport.closed] });
    }

    async function* follow(): AsyncGenerator<Item, undefined> {
      try {
        for (let result = await nextResultInTheEnd(); !result.done; result = await nextResultInTheEnd()) {
          last = plan.item(result.value as Data);
          yield last;
          if (plan.isLast?.(last)) return;
        }
      } catch (error) {
        if (!isOver()) throw error;
      } finally {
        await results?.return(undefined);
      }
      plan.signal?.throwIfAborted();
    }

    const items = follow();
    const iterator: AsyncIterableIterator<Item> = {
      [Symbol.asyncIterator]: () => iterator,
      next: () => items.next(),
      return() {
        // A generator that is parked on an await ignores return() until it is woken.
        leaving.abort();
        return items.return(undefined);
      },
    };
    return iterator;
  };
}

/** The protocol has no backpressure, so a full buffer ends the subscription, after what it holds is read. */
async function* subscribeOnce(
  transport: Transport,
  operation: Operation,
  capacity: number,
  signal: AbortSignal,
): AsyncGenerator<unknown> {
  if (signal.aborted) return;
  const connection = transport.connection();
  const buffer: unknown[] = [];
  let ending: { error?: TicketqError } | undefined;
  const wakeup = new Wakeup();
  const end = (error?: TicketqError): void => {
    ending ??= { error };
    connection.forget(id);
    if (hasCode(error, "UNAVAILABLE")) transport.avoid(connection);
    if (transport.canRenewKey(error)) connection.retired = true;
    wakeup.wake();
  };
  const id = connection.open(operation, {
    end,
    next(answer) {
      if (answer.errors?.length) return end(errorIn(answer));
      if (buffer.length === capacity) {
        return end(errorFor("SLOW_CONSUMER", `The consumer fell ${capacity} results behind.`));
      }
      buffer.push(answer.data);
      wakeup.wake();
    },
  });
  const abort = (): void => end();
  signal.addEventListener("abort", abort);
  try {
    while (!signal.aborted) {
      if (buffer.length > 0) yield buffer.shift();
      else if (ending?.error) throw ending.error;
      else if (ending) return;
      else await wakeup.wait();
    }
  } finally {
    signal.removeEventListener("abort", abort);
    connection.forget(id);
  }
}
