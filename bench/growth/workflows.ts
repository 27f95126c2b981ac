import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../median.ts";
import { type Client, type Finding, type Setup, ticketNumbered, within, withSite } from "./site.ts";

const concurrency = 64;

const inputsOf = (count: number, extra?: (n: number) => object): ReturnType<typeof ticketNumbered>[] =>
  Array.from({ length: count }, (_, n) => ticketNumbered(n, extra));

/** The milliseconds from `start` until a handler of the queue calls `done`. */
async function timeWork(
  client: Client,
  queues: string[],
  handler: (done: () => void) => Parameters<Client["work"]>[1],
  start: () => Promise<unknown>,
): Promise<number> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const handle = handler(resolve);
  const pools = [...new Set(queues)].map((queue) => client.work(queue, handle, { concurrency }));
  await sleep(100);
  const startedAt = performance.now();
  await start();
  await promise;
  const ms = performance.now() - startedAt;
  await Promise.all(pools.map((pool) => pool.stop()));
  return ms;
}

function timePlain(client: Client, queue: string, count: number): Promise<number> {
  let left = count;
  const handler = (done: () => void) => (): void => void (--left === 0 && done());
  return timeWork(client, [queue], handler, () => client.createTickets(inputsOf(count), { queue }));
}

/** From the parent's create until its handler has all the results. */
function timeChildren(client: Client, parentQueue: string, queue: string, count: number): Promise<number> {
  return timeWork(
    client,
    [parentQueue, queue],
    (done) =>
      async ({ name }, job) => {
        if (name === "parent") await job.children("all", inputsOf(count), { queue }).then(done);
      },
    () => client.createTicket({ name: "parent" }, { queue: parentQueue }),
  );
}

/** The milliseconds for each link of a chain that goes through these queues in turn. */
async function timeChain(client: Client, queues: string[], links: number): Promise<number> {
  const gate = `${queues[0]}-gate`;
  let last = await client.createTicket({ name: "gate" }, { queue: gate });
  for (let n = 0; n < links; n++)
    last = await client.createTicket(
      { ...ticketNumbered(n), dependsOn: [last.id], priority: 0 },
      { queue: queues[n % queues.length] },
    );
  let left = links;
  const handler = (done: () => void) => (): void => void (--left === 0 && done());
  return (await timeWork(client, queues, handler, () => client.drainTickets({ queue: gate }))) / links;
}

/** The median milliseconds from a create to its handler's start, as the `latency` workload measures it. */
async function timeLatency(client: Client, queue: string): Promise<number> {
  let started = Promise.withResolvers<number>();
  const pool = client.work(queue, () => started.resolve(performance.now()));
  const samples: number[] = [];
  while (samples.length < 200) {
    await sleep(10);
    started = Promise.withResolvers();
    const sentAt = performance.now();
    await client.createTicket(ticketNumbered(0), { queue });
    samples.push((await started.promise) - sentAt);
  }
  await pool.stop();
  return median(samples);
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The milliseconds until a cancel, and then a requeue, has reached the end of a chain. */
async function timeCascade(client: Client, queue: string, links: number): Promise<number> {
  const chain = await client.createTickets(
    inputsOf(links, (n) => ({ dependsOnInputs: n > 0 ? [n - 1] : [] })),
    { queue },
  );
  const first = { queue, where: { ids: chain.slice(0, 1).map(({ id }) => id) } };
  async function untilCancelled(count: number): Promise<void> {
    while ((await client.queue(queue))?.counts.cancelled !== count) await sleep(10);
  }
  return timed(async () => {
    await client.cancelTickets(first).then(() => untilCancelled(links));
    await client.requeueTickets(first).then(() => untilCancelled(0));
  });
}

/** What workflows cost, against plain tickets in the same rounds. */
export function workflows(setup: Setup): Promise<Finding[]> {
  const [count, links] = [
    Math.min(10_000, Math.ceil(10_000 * setup.scale)),
    Math.min(10_000, Math.ceil(1000 * setup.scale)),
  ];
  return withSite(setup, async ({ client }) => {
    const measures = {
      plain: (queue: string) => timePlain(client, queue, count),
      near: (queue: string) => timeChildren(client, queue, queue, count),
      far: (queue: string) => timeChildren(client, `${queue}-parent`, queue, count),
      async beside(queue: string) {
        await timeChildren(client, queue, queue, 1);
        return timePlain(client, queue, count);
      },
      latency: (queue: string) => timeLatency(client, queue),
      chain: (queue: string) => timeChain(client, [queue], links),
      crossing: (queue: string) => timeChain(client, [queue, `${queue}-other`], links),
      cascade: async (queue: string) => (await timeCascade(client, queue, links)) / (2 * links),
    };
    type Name = keyof typeof measures;
    const samples = new Map<string, number[]>();
    // The first round only warms up.
    for (let round = 0; round <= setup.rounds; round++) {
      for (const [name, measure] of Object.entries(measures)) {
        const ms = await measure(`${name}-${round}`);
        if (round > 0) samples.getOrInsert(name, []).push(ms);
      }
    }

    function compare(what: string, name: Name, base: Name, most: number): Finding {
      const [ms, baseMs] = [median(samples.get(name) ?? []), median(samples.get(base) ?? [])];
      return within(what, ms / baseMs, most, `${ms.toFixed(1)} against ${baseMs.toFixed(1)} ms`);
    }
    return [
      compare(`${count} children in their parent's queue, against plain tickets`, "near", "plain", 2),
      compare("The same in another queue", "far", "plain", 2),
      compare("Plain tickets in a queue that has had a workflow", "beside", "plain", 1.1),
      compare(`A link of a chain of ${links}, against latency`, "chain", "latency", 3),
      compare("The same, with each link in the other queue", "crossing", "latency", 3),
      compare("A cancel or a revival, for each link", "cascade", "latency", 3),
    ];
  });
}
