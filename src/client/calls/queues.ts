import { checkOptions } from "../check-options.ts";
import { QueueDocument, QueuesDocument, QueueUpdatesDocument } from "../generated.ts";
import type { Request } from "../transport/request.ts";
import type { Stream, StreamOptions } from "../transport/stream.ts";
import type { Queue } from "../types.ts";

export interface QueueCalls {
  queue(name?: string): Promise<Queue | null>;
  queues(): Promise<Queue[]>;
  queueUpdates(name?: string, options?: StreamOptions): AsyncIterableIterator<Queue>;
}

export function queueCalls(request: Request, stream: Stream): QueueCalls {
  return {
    queue: async (name) => (await request(QueueDocument, { name }, { repeatable: true })).queue,
    queues: async () => (await request(QueuesDocument, {}, { repeatable: true })).queues,
    queueUpdates: (name, options = {}) =>
      stream({
        query: QueueUpdatesDocument,
        variables: () => ({ name }),
        item: (data) => data.queueUpdates,
        capacity: 16,
        resumable: true,
        ...checkOptions(options, ["signal", "onError"]),
      }),
  };
}
