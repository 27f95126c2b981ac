import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "../../dist/client/node.js";
import { median } from "../median.ts";
import { withSnapshot } from "../services/database.ts";
import {
  type Client,
  type Finding,
  fill,
  type Setup,
  type Site,
  ticketNumbered,
  within,
  withSite,
  workOff,
} from "./site.ts";

type Settings = Parameters<Client["configureQueue"]>[1];

export const queue = "policy";
const callers = 64;
const backlog = 100_000;

export interface Variant {
  what: string;
  most: number;
  replicas?: number;
  /** Gives tickets a second. */
  run(site: Site, ms: number): Promise<number>;
}

/** Runs loops side by side, each of which handles one ticket a turn, and times all but the first half second. */
async function rateOf(ms: number, turn: (caller: number, n: number) => Promise<unknown>): Promise<number> {
  let done = 0;
  let running = true;
  const loops = Array.from({ length: callers }, async (_, caller) => {
    for (let n = 0; running; n++, done++) await turn(caller, n);
  });
  const rate = await Promise.race([sample(ms, () => done), Promise.all(loops).then(() => 0)]);
  running = false;
  await Promise.all(loops);
  return rate;
}

async function sample(ms: number, count: () => number): Promise<number> {
  await sleep(500);
  const [before, startedAt] = [count(), performance.now()];
  await sleep(ms);
  return ((count() - before) * 1000) / (performance.now() - startedAt);
}

async function workRate(clients: Client[], queues: string[], ms: number): Promise<number> {
  let done = 0;
  const concurrency = Math.ceil(callers / clients.length / queues.length);
  const pools = clients.flatMap((client) =>
    queues.map((name) => client.work(name, () => void done++, { concurrency })),
  );
  const rate = await sample(ms, () => done);
  await Promise.all(pools.map((pool) => pool.stop()));
  if (done >= backlog) throw new Error("The backlog ran out.");
  return rate;
}

export function strict(settings: Settings, extra?: (n: number) => object): Variant["run"] {
  return async ({ client, clients }, ms) => {
    await client.configureQueue(queue, settings);
    await fill(client, queue, backlog, extra);
    return workRate(clients, [queue], ms);
  };
}

export function single(settings: Settings, extra?: (n: number) => object): Variant["run"] {
  return async ({ client }, ms) => {
    await client.configureQueue(queue, settings);
    return rateOf(ms, (caller, n) =>
      client.createTicket(ticketNumbered(n * callers + caller, extra), { queue }),
    );
  };
}

/** Each worker creates a ticket for the one it handles, so urgent ones never stop arriving. */
async function flow({ client }: Site, ms: number): Promise<number> {
  let done = 0;
  await fill(client, queue, callers);
  const handle = () => client.createTicket(ticketNumbered(done++), { queue }).then(() => {});
  const pool = client.work(queue, handle, { concurrency: callers });
  return sample(ms, () => done).finally(() => pool.stop());
}

async function underSnapshot({ client, databaseUrl }: Site, run: () => Promise<number>): Promise<number> {
  return withSnapshot(databaseUrl, async () => {
    await fill(client, queue, 300_000);
    await workOff(client, queue, 300_000);
    return run();
  });
}

const otherQueues = Array.from({ length: 999 }, (_, n) => `other-${n}`);
const bands = [5, 3, 1].map((weight, n) => ({ name: `band-${n}`, maxPriority: 3 * n + 2, weight }));

const strictVariants: Variant[] = [
  { what: "FIFO", most: 1.5, run: strict({ ordering: "FIFO" }) },
  { what: "AGING", most: 1.5, run: strict({ ordering: "AGING" }) },
  {
    what: "DEADLINE",
    most: 1.5,
    run: strict({ ordering: "DEADLINE" }, (n) => ({ deadline: new Date(2e12 + ((n * 7919) % 1e6)) })),
  },
  { what: "PAYLOAD", most: 1.5, run: strict({ ordering: "PAYLOAD", payloadPath: ["score"] }) },
  { what: "bands", most: 1.5, run: strict({ bands }) },
  {
    what: "999 other queues holding tickets",
    most: 1.5,
    async run(site, ms) {
      await Promise.all(otherQueues.map((name) => fill(site.client, name, 10)));
      return strict({})(site, ms);
    },
  },
  {
    what: "its workers spread over 1,000 queues",
    most: 1.5,
    async run({ client }, ms) {
      const queues = [queue, ...otherQueues];
      for (const name of queues) await fill(client, name, backlog / queues.length);
      return workRate([client], queues, ms);
    },
  },
  { what: "concurrency", most: 2, run: strict({ concurrency: 1000 }) },
  { what: "a rate limit", most: 2, run: strict({ rateLimit: { count: 1_000_000, perMs: 1000 } }) },
  {
    what: "a snapshot open for 300,000 tickets",
    most: 2,
    run: (site, ms) => underSnapshot(site, () => strict({})(site, ms)),
  },
  { what: "three replicas", most: 1.5, replicas: 3, run: strict({}) },
];

const flowVariants: Variant[] = [
  {
    what: "a snapshot open for 300,000 tickets",
    most: 2,
    run: (site, ms) => underSnapshot(site, () => flow(site, ms)),
  },
  {
    what: "that snapshot, and a group limit",
    most: 2,
    async run(site, ms) {
      await site.client.configureQueue(queue, { groupConcurrency: 1000 });
      return underSnapshot(site, () => flow(site, ms));
    },
  },
];

const singleVariants: Variant[] = [
  { what: "maxSize", most: 2, run: single({ maxSize: 100_000_000 }) },
  {
    what: "an API key",
    most: 1.05,
    async run(site, ms) {
      const text = 'mutation { createApiKey(name: "bench", roles: [ADMIN]) { secret } }';
      const { createApiKey } = await site.client.request<{ createApiKey: { secret: string } }>(text);
      const client = createClient({ url: site.url, key: createApiKey.secret });
      return single({})({ ...site, client }, ms).finally(() => client.close());
    },
  },
];

/** Otherwise three replicas would be timed compiling their code three times. */
async function warmUp({ clients }: Site): Promise<void> {
  for (const client of clients) {
    const pool = client.work("warm-up", () => {}, { concurrency: 4 });
    await rateOf(500, (_, n) => client.createTicket(ticketNumbered(n), { queue: "warm-up" }));
    await pool.stop();
  }
}

/** Each variant against a plain queue: the ratio of the medians, with the plain queue run in every round. */
export async function compare(
  setup: Setup,
  workload: string,
  plain: Variant["run"],
  variants: Variant[],
): Promise<Finding[]> {
  const entrants: Variant[] = [{ what: "", most: 1, run: plain }, ...variants];
  const rates = entrants.map((): number[] => []);
  for (let round = 0; round < setup.rounds; round++) {
    for (const [index, { run, replicas }] of entrants.entries()) {
      const measure = (site: Site): Promise<number> =>
        warmUp(site).then(() => run(site, 1500 * Math.min(1, setup.scale)));
      rates[index]?.push(await withSite(setup, measure, { replicas }));
    }
  }
  const [base = 0, ...others] = rates.map(median);
  return variants.map(({ what, most }, index) => {
    const rate = others[index] ?? 0;
    return within(
      `${workload} with ${what}`,
      base / rate,
      most,
      `${Math.round(base)} to ${Math.round(rate)}/s`,
    );
  });
}

export async function policies(setup: Setup): Promise<Finding[]> {
  return [
    ...(await compare(setup, "strict", strict({}), strictVariants)),
    ...(await compare(setup, "arrivals", flow, flowVariants)),
    ...(await compare(setup, "single", single({}), singleVariants)),
  ];
}
