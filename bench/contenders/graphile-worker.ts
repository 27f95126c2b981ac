import { Logger, makeWorkerUtils, run } from "graphile-worker";
import pg from "pg";
import {
  type Consumer,
  type Contender,
  type Handler,
  type Payload,
  POOL_SIZE,
  TICKET_NAME,
} from "./contender.ts";

const BATCH_CONCURRENCY = 24;

export const graphileWorker: Contender = {
  name: "graphile-worker",
  backend: "postgres",
  async connect(url) {
    const pgPool = new pg.Pool({ connectionString: url, max: POOL_SIZE });
    // Graphile Worker warns about a pool that lacks either listener.
    pgPool.on("error", console.error);
    pgPool.on("connect", (client) => client.on("error", console.error));
    // The default logger prints a line for every job.
    const logger = new Logger(() => (level, message) => {
      if (level === "error") console.error(message);
    });
    const utils = await makeWorkerUtils({ pgPool, logger });
    await utils.migrate();

    const startRunner = (worker: GraphileConfig.WorkerOptions, handle: Handler): Promise<Consumer> =>
      run({
        pgPool,
        logger,
        noHandleSignals: true,
        parsedCronItems: [],
        taskList: { [TICKET_NAME]: (payload) => handle(payload as Payload) },
        preset: { worker: { completeJobBatchDelay: 0, ...worker } },
      });

    return {
      async createOne({ priority, payload }) {
        await utils.addJob(TICKET_NAME, payload, { priority });
      },
      async createMany(tickets) {
        await utils.addJobs(
          tickets.map(({ priority, payload }) => ({ identifier: TICKET_NAME, payload, priority })),
        );
      },
      async consumeBatches(size, callsInFlight, handle) {
        // A runner has one fetch in flight at a time.
        const options = { concurrentJobs: BATCH_CONCURRENCY, localQueue: { size } };
        const runners = await Promise.all(
          Array.from({ length: callsInFlight }, () => startRunner(options, handle)),
        );
        return {
          async stop() {
            await Promise.all(runners.map((runner) => runner.stop()));
          },
        };
      },
      consumeSingly: (workers, handle) => startRunner({ concurrentJobs: workers }, handle),
      awaitWork: (handle) => startRunner({ concurrentJobs: 1 }, handle),
      async counts() {
        const { rows } = await pgPool.query("select count(*) from graphile_worker.jobs");
        return { unfinished: Number(rows[0].count) };
      },
      async close() {
        await utils.release();
        await pgPool.end();
      },
    };
  },
};
