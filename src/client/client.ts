import { type ApiKeyCalls, apiKeyCalls } from "./calls/api-keys.ts";
import { type BulkCalls, bulkCalls } from "./calls/bulk.ts";
import { type CacheCalls, cacheCalls } from "./calls/cache.ts";
import { type ClaimCalls, claimCalls } from "./calls/claim.ts";
import { type ClusterCalls, clusterCalls } from "./calls/cluster.ts";
import { type CreateCalls, createCalls } from "./calls/create.ts";
import { type EventCalls, eventCalls } from "./calls/events.ts";
import { type GroupCalls, groupCalls } from "./calls/groups.ts";
import { type LeaseCalls, leaseCalls } from "./calls/leases.ts";
import { type QueueCalls, queueCalls } from "./calls/queues.ts";
import { type RawCalls, rawCalls } from "./calls/raw.ts";
import { type ScheduleCalls, scheduleCalls } from "./calls/schedules.ts";
import { type SearchCalls, searchCalls } from "./calls/search.ts";
import { type SettingsCalls, settingsCalls } from "./calls/settings.ts";
import { type StatsCalls, statsCalls } from "./calls/stats.ts";
import { type TicketCalls, ticketCalls } from "./calls/tickets.ts";
import { type WorkflowCalls, workflowCalls } from "./calls/workflows.ts";
import { checkWhole } from "./check-options.ts";
import { queueOfTasks, routeByName } from "./tasks/router.ts";
import type { Task, TaskHandler } from "./tasks/task.ts";
import { type CallsOfTask, taskCalls } from "./tasks/task-calls.ts";
import { requester } from "./transport/request.ts";
import { streamer } from "./transport/stream.ts";
import type { Transport } from "./transport/transport.ts";
import type { BatchHandler } from "./work/batch.ts";
import { BatchPool } from "./work/batch-pool.ts";
import type { Handler } from "./work/job.ts";
import { type BatchOptions, batchSettings, poolSettings, type WorkOptions } from "./work/options.ts";
import type { Pool, PoolParts, WorkerPool } from "./work/pool.ts";
import type { StartStallGuard } from "./work/stall-guard.ts";
import { TicketPool } from "./work/ticket-pool.ts";
import type { StepContext } from "./workflows/workflow.ts";

export interface CommonOptions {
  /** How long a call may take with its retries, beyond any `waitMs`; 30,000. */
  timeoutMs?: number;
  /** The name of its worker pools, unless they are given another. On Node it is the host and process id. */
  worker?: string;
}

/** What the client needs that only some platforms have. */
export interface Platform {
  startStallGuard?: StartStallGuard | undefined;
  stepContext?: StepContext | undefined;
}

export interface Client
  extends CreateCalls,
    ClaimCalls,
    LeaseCalls,
    TicketCalls,
    BulkCalls,
    QueueCalls,
    EventCalls,
    ClusterCalls,
    ApiKeyCalls,
    CacheCalls,
    ScheduleCalls,
    SettingsCalls,
    GroupCalls,
    StatsCalls,
    SearchCalls,
    WorkflowCalls,
    RawCalls {
  /** Runs the handler for each ticket: what it returns completes the ticket, and what it throws fails it. */
  work<Payload = unknown, Result = unknown>(
    queue: string,
    handler: Handler<Payload, Result>,
    options?: WorkOptions,
  ): WorkerPool;
  /** Runs the handler for up to `size` tickets at a time. Each ticket is settled by its own outcome. */
  workInBatches<Payload = unknown, Result = unknown>(
    queue: string,
    handler: BatchHandler<Payload, Result>,
    options: BatchOptions,
  ): WorkerPool;
  /** Gives the calls that create a task's tickets and await their results. */
  task: CallsOfTask;
  /** Works on the queue of these tasks, and gives each ticket to the handler of its name. */
  workTasks(handlers: readonly TaskHandler[], options?: WorkOptions): WorkerPool;
  /** Stops the pools, then ends the iterators and rejects the calls still unanswered. */
  close(): Promise<void>;
}

export function clientOver(
  transport: Transport,
  { timeoutMs = 30_000, worker }: CommonOptions,
  { startStallGuard, stepContext }: Platform,
): Client {
  checkWhole("timeoutMs", timeoutMs);
  const request = requester(transport, timeoutMs);
  const stream = streamer(transport, timeoutMs);
  const leases = leaseCalls(request);
  const creates = createCalls(request);
  const pools = new Set<Pool>();

  /** `leasesForEach` is the most leases that the pool holds for each handler. */
  function startPool(
    queue: string,
    workOptions: WorkOptions,
    leasesForEach: number,
    create: (parts: PoolParts) => Pool,
  ): WorkerPool {
    transport.closed.throwIfAborted();
    const settings = poolSettings(queue, workOptions, worker);
    const guard = startStallGuard?.({
      leaseMs: settings.terms.leaseMs,
      capacity: leasesForEach * settings.concurrency,
      onError: settings.onError,
    });
    const pool = create({ calls: { request, ...leases, ...creates }, settings, guard, stepContext });
    pools.add(pool);
    void pool.stopped.then(() => pools.delete(pool));
    return pool;
  }

  const client: Client = {
    ...creates,
    ...claimCalls(request),
    ...leases,
    ...ticketCalls(request, stream),
    ...bulkCalls(request),
    ...queueCalls(request, stream),
    ...eventCalls(request, stream),
    ...clusterCalls(request),
    ...apiKeyCalls(request),
    ...cacheCalls(request),
    ...scheduleCalls(request),
    ...settingsCalls(request),
    ...groupCalls(request),
    ...statsCalls(request),
    ...searchCalls(request),
    ...workflowCalls(request),
    ...rawCalls(request, stream),
    // A pool holds the new lease of an exchange for a moment before it lets go of the old one.
    work: (queue, handler, workOptions = {}) =>
      startPool(
        queue,
        workOptions,
        2,
        (parts) => new TicketPool(parts, handler as Handler<unknown, unknown>),
      ),
    task: ((task: Task) => taskCalls(client, task)) as CallsOfTask,
    workTasks: (handlers, workOptions = {}) =>
      startPool(
        queueOfTasks(handlers),
        workOptions,
        2,
        (parts) => new TicketPool(parts, routeByName(handlers, parts.settings.onError)),
      ),
    workInBatches(queue, handler, batchOptions) {
      const [terms, workOptions] = batchSettings(batchOptions);
      const create = (parts: PoolParts): Pool =>
        new BatchPool(parts, handler as BatchHandler<unknown, unknown>, terms);
      return startPool(queue, workOptions, terms.size, create);
    },
    async close() {
      while (pools.size > 0) await Promise.all([...pools].map((pool) => pool.stop()));
      transport.close();
    },
  };
  return client;
}
