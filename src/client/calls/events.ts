import { checkOptions } from "../check-options.ts";
import { EventCursorDocument, TicketEventsDocument, type TicketEventsVariables } from "../generated.ts";
import type { Request } from "../transport/request.ts";
import type { Stream, StreamOptions } from "../transport/stream.ts";
import type { TicketEvent } from "../types.ts";

export type EventOptions = TicketEventsVariables & StreamOptions;

export interface EventCalls {
  eventCursor(queue?: string): Promise<string>;
  /** Each event once and in order, across failovers. Without `after` it starts when it is first read. */
  ticketEvents(options?: EventOptions): AsyncIterableIterator<TicketEvent>;
}

export function eventCalls(request: Request, stream: Stream): EventCalls {
  async function eventCursor(queue?: string | null, signal?: AbortSignal): Promise<string> {
    return (await request(EventCursorDocument, { queue }, { repeatable: true, signal })).eventCursor;
  }

  return {
    eventCursor,
    ticketEvents(options = {}) {
      const { queue, kinds, signal, onError } = checkOptions(options, [
        "queue",
        "kinds",
        "after",
        "signal",
        "onError",
      ]);
      let { after } = options;
      return stream({
        query: TicketEventsDocument,
        async variables(last: TicketEvent | undefined, leaving: AbortSignal) {
          // The starting cursor is fixed first, so that a connection which is lost before the first event skips
          // nothing.
          after ??= await eventCursor(queue, leaving);
          return { queue, kinds, after: last?.cursor ?? after };
        },
        item: (data) => data.ticketEvents,
        capacity: 10_000,
        resumable: true,
        signal,
        onError,
      });
    },
  };
}
