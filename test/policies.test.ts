import { expect, test } from "vitest";
import { type Data, names, newQueue } from "./support/api.ts";
import { workOn } from "./support/leases.ts";
import { configure } from "./support/policies.ts";
import { useReplicas } from "./support/servers.ts";

const replicas = useReplicas();

const bands = [
  { name: "high", maxPriority: 0, weight: 5, slaMs: 1 },
  { name: "medium", maxPriority: 1, weight: 3 },
  { name: "low", maxPriority: 2, weight: 1 },
];

test("bands of 5:3:1, added to a backlog, get 500, 300 and 100 of 900 and report what is left", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  await a.create(
    queue,
    Array.from({ length: 3000 }, (_, n) => ({ name: "t", priority: n % 3, group: `g${n % 3}` })),
  );
  await configure(b, queue, { bands });
  const served = (await Promise.all(Array.from({ length: 90 }, () => a.drain(queue, 10, 0, "band")))).flat();
  expect(bands.map(({ name }) => served.filter((ticket: Data) => ticket.band === name).length)).toEqual([
    500, 300, 100,
  ]);

  const status = await b.call(
    `{ queue(name: "${queue}") { bands { waiting breachingSla } topGroups(first: 1) { group waiting } history { served } } }`,
  );
  expect(status.bands).toEqual([
    { waiting: 500, breachingSla: true },
    { waiting: 700, breachingSla: false },
    { waiting: 900, breachingSla: false },
  ]);
  expect(status.topGroups).toEqual([{ group: "g2", waiting: 900 }]);
  expect(status.history.reduce((sum: number, minute: Data) => sum + minute.served, 0)).toBe(900);
  const line = await b.list(queue, "WAITING", "band position estimatedWaitMs");
  expect(line[501]).toEqual({ band: "medium", position: 2, estimatedWaitMs: expect.any(Number) });
});

test("a change of ordering re-ranks what is already there", async () => {
  const queue = newQueue();
  await replicas.a.create(queue, [
    { name: "none", payload: "\0" },
    { name: "small", payload: { n: 1 } },
    { name: "big", payload: { n: 2, s: "\0" } },
  ]);
  await configure(replicas.a, queue, { ordering: "PAYLOAD", payloadPath: ["n"], payloadDescending: true });
  expect(names(await replicas.b.list(queue))).toEqual(["big", "small", "none"]);
  await configure(replicas.a, queue, {}, ["ORDERING"]);
  expect(names(await replicas.b.drain(queue))).toEqual(["none", "small", "big"]);
});

test("a full queue refuses a producer, or holds it until a claim on another replica makes room", async () => {
  const queue = newQueue();
  await configure(replicas.a, queue, { maxSize: 1 });
  await replicas.a.create(queue, [{ name: "first" }]);
  await expect(replicas.a.create(queue, [{ name: "refused" }])).rejects.toMatchObject({ code: "QUEUE_FULL" });
  const held = replicas.a.call(
    `mutation { createTicket(queue: "${queue}", input: { name: "held" }, waitMs: 9000) { name } }`,
  );
  await workOn(replicas.b).claim(queue);
  expect(await held).toEqual({ name: "held" });
});

test("group, concurrency and rate limits each hold a claim back", async () => {
  const [queue, worker] = [newQueue(), workOn(replicas.b)];
  const claimed = (claims: Data[]) => names(claims.map((claim) => claim.ticket));
  await configure(replicas.a, queue, {
    groupConcurrency: 1,
    concurrency: 3,
    rateLimit: { count: 4, perMs: 3_600_000 },
  });
  await replicas.a.create(
    queue,
    ["x1", "x2", "x3", "y1", "z1", "w1"].map((name) => ({ name, group: name[0] })),
  );
  const first = await worker.claim(queue, { limit: 9 });
  expect(claimed(first)).toEqual(["x1", "y1", "z1"]);
  await worker.complete(first.map(({ lease }) => ({ lease })));
  expect(claimed(await worker.claim(queue, { limit: 9 }))).toEqual(["x2"]);
});

test("a cache write is seen at once on the other replica", async () => {
  const { a, b } = replicas;
  for (let value = 0; value < 20; value++) {
    await a.call(`mutation { putCacheEntry(key: "k", value: ${value}) { version } }`);
    expect(await b.call('{ cacheEntry(key: "k") { value } }')).toEqual({ value });
  }
});
