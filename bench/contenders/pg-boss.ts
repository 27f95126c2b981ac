import { PgBoss } from "pg-boss";
import { startClaimLoops } from "./claim-loops.ts";
import { type Contender, type Counts, type Handler, type Payload, POOL_SIZE, QUEUE } from "./contender.ts";

const COUNTS = `
  select count(*) filter (where state < 'completed')::int as unfinished,
         count(*) filter (where state = 'completed')::int as completed
  from pgboss.job where name = $1`;

export const pgBoss: Contender = {
  name: "pg-boss",
  backend: "postgres",
  async connect(url) {
    const boss = new PgBoss({
      connectionString: url,
      max: POOL_SIZE,
      schedule: false,
      useListenNotify: true,
    });
    boss.on("error", console.error);
    await boss.start();
    await boss.createQueue(QUEUE);

    // `work` pauses between polls; `fetch` and `complete` in a loop do not.
    async function serve(batchSize: number, handle: Handler): Promise<number> {
      const jobs = await boss.fetch<Payload>(QUEUE, { batchSize });
      if (jobs.length === 0) return 0;
      for (const job of jobs) handle(job.data);
      await boss.complete(
        QUEUE,
        jobs.map((job) => job.id),
      );
      return jobs.length;
    }

    // Priorities are negated because pg-boss serves the highest first.
    return {
      async createOne({ priority, payload }) {
        await boss.send(QUEUE, payload, { priority: -priority });
      },
      async createMany(tickets) {
        await boss.insert(
          QUEUE,
          tickets.map(({ priority, payload }) => ({ data: payload, priority: -priority })),
        );
      },
      consumeBatches: async (size, calls, handle) => startClaimLoops(calls, () => serve(size, handle)),
      consumeSingly: async (workers, handle) => startClaimLoops(workers, () => serve(1, handle)),
      async awaitWork(handle) {
        // Only here: NOTIFY serialises commits, which would slow its creates in the other workloads.
        await boss.updateQueue(QUEUE, { notify: true });
        await boss.work<Payload>(QUEUE, async (jobs) => {
          for (const job of jobs) handle(job.data);
        });
        return { stop: () => boss.offWork(QUEUE, { wait: true }) };
      },
      async counts() {
        const { rows } = await boss.getDb().executeSql(COUNTS, [QUEUE]);
        return rows[0] as Counts;
      },
      close: () => boss.stop(),
    };
  },
};
