import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createServer } from "../../src/index.ts";
import { type Api, apiAt, type Data } from "../support/api.ts";
import { range } from "../support/clients.ts";
import { createDatabase, createFolder, describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { configureGroup, leasesOf, queueWith } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs, times } from "../support/tickets.ts";

const replicas = useReplicas();

const groupsOf = (tickets: Data[]): string[] => tickets.map(({ group }) => group);
const count = (list: string[], wanted: string) => list.filter((each) => each === wanted).length;
const drainGroups = async (api: Api, queue: string, limit: number, waitMs = 0) =>
  groupsOf(await api.drain(queue, limit, waitMs, "group"));

async function weighted(weights: Record<string, number>, each: number, settings = {}) {
  const tickets = Object.keys(weights).flatMap((group) => inputs(each, "t", { group }));
  const queue = await queueWith(replicas.a, { ordering: "FAIR", ...settings }, tickets);
  for (const [group, weight] of Object.entries(weights))
    await configureGroup(replicas.a, queue, group, { weight });
  return queue;
}

function expectShares(served: string[], weights: Record<string, number>, within = 2) {
  const total = Object.values(weights).reduce((sum, weight) => sum + weight);
  for (const [group, weight] of Object.entries(weights))
    expect(Math.abs(count(served, group) - (served.length * weight) / total), group).toBeLessThanOrEqual(
      within,
    );
}

test("workers that race on two replicas serve 5:3:1", async () => {
  const weights = { a: 5, b: 3, c: 1 };
  const queue = await weighted(weights, 600);
  const served = await times(6, async (worker) => {
    const work = workOn(worker % 2 ? replicas.a : replicas.b);
    const groups: string[] = [];
    while (groups.length < 150) {
      const claims = await work.claim(queue, { limit: [1, 3, 25][worker % 3] });
      groups.push(...groupsOf(claims.map(({ ticket }) => ticket)));
      await work.complete(leasesOf(claims));
    }
    return groups;
  });
  expectShares(served.flat(), weights);
});

test("any weights are kept to, whatever the size of the calls", async () => {
  const weight = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 1000 }));
  const limits = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 3, maxLength: 8 });
  const property = fc.property(
    fc.record({ a: weight, b: weight, c: weight }),
    limits,
    async (weights, limits) => {
      const queue = await weighted(weights, 800);
      const served: string[] = [];
      for (const limit of limits) served.push(...(await drainGroups(replicas.b, queue, limit)));
      expectShares(served, weights);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test("shares hold under a rate limit on the whole queue", async () => {
  const weights = { a: 5, b: 3, c: 1 };
  const queue = await weighted(weights, 200, { rateLimit: { count: 7, perMs: 40 } });
  const served: string[] = [];
  await times(2, async (n) => {
    while (served.length < 180)
      served.push(...(await drainGroups(n ? replicas.a : replicas.b, queue, 50, 5000)));
  });
  expectShares(served, weights);
});

test("groups that come and go wait one round at most, and leave the others their shares", async () => {
  const weights = { a: 2, b: 1 };
  const queue = await weighted(weights, 500);
  const served: string[] = [];
  for (const n of range(40)) {
    // Some visitors are new, and some have been here before.
    const group = `visitor ${n % 25}`;
    await replicas.a.create(queue, inputs(2, "t", { group }));
    const next = await drainGroups(replicas.b, queue, 10 + (n % 3));
    expect(next.slice(0, 5)).toContain(group);
    expect(count(next, group)).toBe(2);
    served.push(...next.filter((each) => each !== group));
  }
  expectShares(served, weights);
});

describeOnPostgres("100,000 groups", () => {
  test("with weights of 5:3:1 each get exactly their share", { timeout: 180_000 }, async () => {
    const [folder, database] = [await createFolder(), await createDatabase()];
    const weightOf = (n: number) => [5, 3, 1][n % 3];
    const groups = range(100_000);
    const config = join(folder.path, "ticketq.yaml");
    const lines = groups.filter((n) => weightOf(n) > 1).map((n) => `      g${n}: { weight: ${weightOf(n)} }`);
    await writeFile(config, ["queues:", "  q:", "    ordering: FAIR", "    groups:", ...lines].join("\n"));
    const server = await createServer({ port: 0, logLevel: "error", databaseUrl: database.url, config });
    onTestFinished(async () => {
      await server.close();
      await Promise.all([folder.drop(), database.drop()]);
    });
    const api = apiAt(server.url);

    // Each group has one ticket more than its share of a round.
    const tickets = groups.flatMap((n) => Array(weightOf(n) + 1).fill({ name: "t", group: `g${n}` }));
    for (let first = 0; first < tickets.length; first += 10_000)
      await api.create("q", tickets.slice(first, first + 10_000), "id");
    const served = groups.map(() => 0);
    for (let left = tickets.length - groups.length; left > 0; left -= 10_000)
      for (const group of await drainGroups(api, "q", Math.min(left, 10_000)))
        served[Number(group.slice(1))]++;
    expect(groups.filter((n) => served[n] !== weightOf(n))).toEqual([]);
  });
});
