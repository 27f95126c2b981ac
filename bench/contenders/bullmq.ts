import {
  type BackendFactory,
  createPostgresBackend,
  createRedisBackend,
  type IQueueBackend,
  type JobsOptions,
  Queue,
  Worker,
} from "bullmq";
import {
  type Consumer,
  type Contender,
  type Driver,
  type Handler,
  type Payload,
  POOL_SIZE,
  QUEUE,
  TICKET_NAME,
} from "./contender.ts";

/** BullMQ has no batch claim, so concurrency stands in for one. More than this is no faster. */
const BATCH_CONCURRENCY = 64;

export const bullmqPostgres: Contender = {
  name: "bullmq postgres",
  backend: "postgres",
  connect: (url) =>
    bullmqDriver({ connectionString: url, max: POOL_SIZE, migrate: true }, createPostgresBackend),
};

export const bullmqRedis: Contender = {
  name: "bullmq redis",
  backend: "redis",
  connect: (url) => bullmqDriver({ url }, createRedisBackend),
};

async function bullmqDriver<Backend extends IQueueBackend, Connection>(
  connection: Connection,
  createBackend: BackendFactory<Backend, Connection>,
): Promise<Driver> {
  const queue = new Queue(QUEUE, { connection }, createBackend);
  await queue.waitUntilReady();

  async function startWorker(concurrency: number, handle: Handler): Promise<Consumer> {
    const work = async (job: { data: Payload }): Promise<void> => handle(job.data);
    const worker = new Worker(QUEUE, work, { connection, concurrency }, createBackend);
    worker.on("error", console.error);
    await worker.waitUntilReady();
    return { stop: () => worker.close() };
  }

  return {
    async createOne({ priority, payload }) {
      await queue.add(TICKET_NAME, payload, jobOptions(priority));
    },
    async createMany(tickets) {
      await queue.addBulk(
        tickets.map(({ priority, payload }) => ({
          name: TICKET_NAME,
          data: payload,
          opts: jobOptions(priority),
        })),
      );
    },
    consumeBatches: (_size, _callsInFlight, handle) => startWorker(BATCH_CONCURRENCY, handle),
    consumeSingly: startWorker,
    awaitWork: (handle) => startWorker(1, handle),
    counts: async () => ({
      unfinished: await queue.getJobCountByTypes("waiting", "prioritized", "active", "delayed"),
      completed: await queue.getCompletedCount(),
    }),
    close: () => queue.close(),
  };
}

function jobOptions(priority: number): JobsOptions {
  // To BullMQ, 0 means no priority at all.
  return { priority: priority + 1 };
}
