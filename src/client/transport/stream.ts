import { errorFor, hasCode, hasReason, type TicketqError } from "../../model/errors.ts";
import { harmless } from "../harmless.ts";
import { checkOperation } from "./check-operation.ts";
import type { Document, Operation } from "./document.ts";
import { errorIn, isTransient } from "./errors.ts";
import { backoffMs, pause } from "./pause.ts";
import type { Replicas } from "./replicas.ts";
import type { Abortable } from "./request.ts";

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

export function streamer(replicas: Replicas, timeoutMs: number): Stream {
  return <Data, Variables extends Operation["variables"], Item>(plan: StreamPlan<Data, Variables, Item>) => {
    const leaving = new AbortController();
    const signal = plan.signal ? AbortSignal.any([plan.signal, leaving.signal]) : leaving.signal;

    async function* follow(): AsyncGenerator<Item, undefined> {
      let last: Item | undefined;
      let query: string = plan.query;
      /** When to say that it cannot connect, unless it connects before then. */
      let reportAt: number | undefined;
      for (let failures = 0; !signal.aborted && !replicas.closed.aborted; failures++) {
        const triedAt = performance.now();
        try {
          const operation = checkOperation(query, await plan.variables(last, signal));
          for await (const data of subscribeOnce(replicas, operation, plan.capacity, signal)) {
            failures = 0;
            reportAt = undefined;
            last = plan.item(data as Data);
            yield last;
            if (plan.isLast?.(last)) return;
          }
          if (!plan.resumable) break;
        } catch (error) {
          if (signal.aborted || replicas.closed.aborted) break;
          if (hasReason(error, "FIELD_NOT_ALLOWED") && plan.publicQuery && query === plan.query)
            query = plan.publicQuery;
          else if (!plan.resumable || !isTransient(error)) throw error;
          // A quiet subscription gives no sign that it works, except by lasting.
          if (performance.now() - triedAt > 2 * timeoutMs) reportAt = undefined;
          reportAt ??= performance.now() + timeoutMs;
          if (performance.now() >= reportAt) {
            reportAt = Number.POSITIVE_INFINITY;
            harmless(plan.onError ?? console.error)(error);
          }
        }
        await pause(backoffMs(failures), signal, replicas.closed);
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
  replicas: Replicas,
  operation: Operation,
  capacity: number,
  signal: AbortSignal,
): AsyncGenerator<unknown> {
  if (signal.aborted) return;
  const connection = replicas.connection();
  const buffer: unknown[] = [];
  let ending: { error?: TicketqError } | undefined;
  let wake = (): void => {};
  const end = (error?: TicketqError): void => {
    ending ??= { error };
    connection.forget(id);
    if (hasCode(error, "UNAVAILABLE")) replicas.avoid(connection);
    wake();
  };
  const id = connection.open(operation, {
    end,
    next(answer) {
      if (answer.errors?.length) return end(errorIn(answer));
      if (buffer.length === capacity) {
        return end(errorFor("SLOW_CONSUMER", `The consumer fell ${capacity} results behind.`));
      }
      buffer.push(answer.data);
      wake();
    },
  });
  const abort = (): void => end();
  signal.addEventListener("abort", abort);
  try {
    while (!signal.aborted) {
      if (buffer.length > 0) yield buffer.shift();
      else if (ending?.error) throw ending.error;
      else if (ending) return;
      else
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
    }
  } finally {
    signal.removeEventListener("abort", abort);
    connection.forget(id);
  }
}
