import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { scrape } from "../support/metrics.ts";
import {
  claimed,
  configure,
  configureGroup,
  grouped,
  leasesOf,
  queueWith,
  readGroup,
  readQueue,
  remove,
  threeBands,
} from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs, times } from "../support/tickets.ts";

const replicas = useReplicas();

const claimAll = async (queue: string) =>
  claimed(await workOn(replicas.b).claim(queue, { limit: 99 })).join(" ");
const settings = "weight concurrency rateLimit { count perMs } maxSize paused pausedUntil";

test("a group has the queue's settings until it is given its own, and again when those are reset", async () => {
  const { a, b } = replicas;
  const rateLimit = { count: 5, perMs: 1000 };
  const queue = await queueWith(a, { groupConcurrency: 2, groupRateLimit: rateLimit, groupMaxSize: 10 });
  const defaults = { weight: 1, concurrency: 2, rateLimit, maxSize: 10, paused: false, pausedUntil: null };
  const own = { weight: 1000, concurrency: 7, rateLimit: { count: 1, perMs: 2 }, maxSize: 99, paused: true };
  expect(await configureGroup(a, queue, "x", own)).toEqual({ ...defaults, ...own });
  expect(await readGroup(b, queue, "y", settings)).toEqual(defaults);
  expect(await configureGroup(b, queue, "x", { weight: null }, ["CONCURRENCY"])).toEqual({
    ...defaults,
    ...own,
    concurrency: 2,
  });
  expect(
    await configureGroup(b, queue, "x", { paused: false }, ["WEIGHT", "RATE_LIMIT", "MAX_SIZE"]),
  ).toEqual(defaults);
});

test.each(["__proto__", "'; --", '"{a,b}"\\', "NULL", "テナント 🎫", "x".repeat(255)])(
  "the name %s is only a name",
  async (group) => {
    const queue = await queueWith(replicas.a, { ordering: "FAIR" }, [
      { name: "held", group },
      { name: "free" },
    ]);
    await configureGroup(replicas.a, queue, group, { paused: true });
    expect(await claimAll(queue)).toBe("free");
    expect(await readGroup(replicas.b, queue, group, "name waiting paused")).toEqual({
      name: group,
      waiting: 1,
      paused: true,
    });
  },
);

test("a group's counts and oldest wait are its own", async () => {
  const queue = await queueWith(replicas.a, {}, [
    ...grouped("x1 x2 x3 y1"),
    ...grouped("z1", { delayMs: hourMs }),
  ]);
  await workOn(replicas.a).claim(queue);
  const read = (group: string) =>
    readGroup(replicas.b, queue, group, "waiting claimed oldestWaitMs blockedBy { id }");
  expect(await read("x")).toEqual({
    waiting: 2,
    claimed: 1,
    oldestWaitMs: expect.any(Number),
    blockedBy: null,
  });
  expect(await read("z")).toEqual({ waiting: 0, claimed: 0, oldestWaitMs: null, blockedBy: null });
});

test("a paused group takes tickets and hands none out, and the others keep their order", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, {}, [...grouped("x1 y1"), { name: "free" }, ...grouped("x2 y2")]);
  await configureGroup(a, queue, "x", { paused: true });
  await a.create(queue, grouped("x3"));
  expect(names(await b.drain(queue))).toEqual(["y1", "free", "y2"]);
  const waiting = workOn(b).claim(queue, { limit: 9, waitMs: 10_000 });
  await configureGroup(a, queue, "x", { paused: false });
  expect(claimed(await waiting)).toEqual(["x1", "x2", "x3"]);
});

test("a group's own concurrency may be above or below the queue's", async () => {
  const queue = await queueWith(replicas.a, { groupConcurrency: 2 }, grouped("x1 x2 x3 x4 y1 y2 z1 z2 z3"));
  await configureGroup(replicas.a, queue, "x", { concurrency: 3 });
  await configureGroup(replicas.a, queue, "y", { concurrency: 1 });
  expect(await claimAll(queue)).toBe("x1 x2 x3 y1 z1 z2");
});

test("no window holds more of a group than its rate limit, and the other groups do not wait for it", async () => {
  const [count, perMs] = [3, 150];
  const queue = await queueWith(replicas.a, {}, [
    ...inputs(15, "x", { group: "x" }),
    ...inputs(40, "y", { group: "y" }),
  ]);
  await configureGroup(replicas.a, queue, "x", { rateLimit: { count, perMs } });
  const first = await workOn(replicas.a).claim(queue, { limit: 99 });
  expect(first).toHaveLength(43);
  const claims = first.slice(0, 3);
  await times(2, async (n) => {
    while (claims.length < 15)
      claims.push(...(await workOn(n ? replicas.a : replicas.b).claim(queue, { limit: 2, waitMs: 300 })));
  });
  const moments = claims.map(({ expiresAt }) => Date.parse(expiresAt)).sort((a, b) => a - b);
  for (let n = count; n < moments.length; n++)
    expect(moments[n] - moments[n - count]).toBeGreaterThanOrEqual(perMs);
});

test("one tenant cannot fill the queue for the rest", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { maxSize: 10, groupMaxSize: 3 });
  const answers = await times(12, (n) =>
    (n % 2 ? a : b).create(queue, grouped("x")).then(
      () => "stored",
      (error) => error.code,
    ),
  );
  expect(answers.sort()).toEqual([...Array(9).fill("QUEUE_FULL"), ...Array(3).fill("stored")]);
  const { errors } = await a.result(
    `mutation { createTickets(queue: "${queue}", inputs: [{ name: "t", group: "y" }, { name: "t", group: "x" }]) { id } }`,
  );
  expect(errors).toMatchObject([
    { message: expect.stringContaining('Group "x"'), extensions: { reason: "GROUP_FULL", applied: false } },
  ]);
  expect(await b.create(queue, [...grouped("y1 y2 y3"), ...inputs(4)])).toHaveLength(7);
  await expect(b.create(queue, grouped("z1 z2 z3 z4"))).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining("could never fit"),
  });
});

test("a group's size counts the delayed tickets that were there before it had a limit", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, {}, [...grouped("x1 x2", { delayMs: hourMs }), ...grouped("x3")]);
  await configureGroup(b, queue, "x", { maxSize: 3 });
  await expect(a.create(queue, grouped("x4"))).rejects.toMatchObject({ code: "QUEUE_FULL" });
  expect((await readQueue(a, queue, "topGroups { group waiting }")).topGroups).toEqual([
    { group: "x", waiting: 1 },
  ]);
  await workOn(a).cancel(queue, { state: "SCHEDULED" });
  expect(await a.create(queue, grouped("x4 x5"))).toHaveLength(2);
});

test("a full group's creates do not share a batch with the others' once one has been refused", async () => {
  const queue = await queueWith(replicas.a, { groupMaxSize: 50 }, inputs(50, "x", { group: "x" }));
  const socket = replicas.a.socket();
  const create = (group: string) =>
    socket.call(
      `mutation { createTicket(queue: "${queue}", input: { name: "t", group: "${group}" }) { createdAt } }`,
    );
  await expect(create("x")).rejects.toMatchObject({ code: "QUEUE_FULL" });
  const statements = async () =>
    (await scrape(replicas.a.url))['ticketq_batch_tickets_count{statement="create_tickets"}'];
  const before = await statements();
  await times(100, (n) =>
    n % 2 ? create("y") : expect(create("x")).rejects.toMatchObject({ code: "QUEUE_FULL" }),
  );
  expect((await statements()) - before).toBeLessThan(25);
});

test("a create that waits for room in one group keeps none waiting in another", async () => {
  const queue = await queueWith(replicas.a, { groupMaxSize: 1 }, grouped("y1 x1"));
  const socket = replicas.a.socket();
  const create = (group: string, waitMs: number) =>
    socket.call(
      `mutation { createTicket(queue: "${queue}", input: { name: "${group}2", group: "${group}" }, waitMs: ${waitMs}) { name } }`,
    );
  const [x, y] = [create("x", 300_000), create("y", 300_000)];
  await expect(create("x", 0)).rejects.toMatchObject({ code: "QUEUE_FULL" });
  await replicas.b.drain(queue, 1);
  expect(await y).toEqual({ name: "y2" });
  await replicas.b.drain(queue, 1);
  expect(await x).toEqual({ name: "x2" });
});

test.each<[string, string, object, string[]?]>([
  ["settings.weight", "x", { weight: 0 }],
  ["settings.weight", "x", { weight: 1001 }],
  ["settings.concurrency", "x", { concurrency: 0 }],
  ["settings.maxSize", "x", { maxSize: -1 }],
  ["settings.rateLimit.perMs", "x", { rateLimit: { count: 1, perMs: 0 } }],
  ["settings.weight is also in reset", "x", { weight: 2 }, ["WEIGHT"]],
  ["group", "", {}],
  ["group", "a\0", {}],
  ["group", "x".repeat(256), {}],
])("a bad %s is refused, and creates no queue", async (message, group, given, reset) => {
  const queue = newQueue();
  await expect(configureGroup(replicas.a, queue, group, given, reset)).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining(message),
  });
  expect(await readQueue(replicas.a, queue, "name")).toBeNull();
});

test.each([
  ["bands", { bands: threeBands }],
  ["groupConcurrency", { groupConcurrency: 2 }],
])("strictGroups and %s are refused together, whichever comes first", async (name, other) => {
  for (const [first, second] of [
    [other, { strictGroups: true }],
    [{ strictGroups: true }, other],
  ]) {
    const queue = await queueWith(replicas.a, first);
    await expect(configure(replicas.b, queue, { ...second, leaseMs: 5 })).rejects.toThrow(
      `strictGroups contradicts ${name}`,
    );
    expect(await readQueue(replicas.a, queue, "settings { leaseMs }")).toEqual({
      settings: { leaseMs: 300_000 },
    });
  }
});

test("strictGroups and a group's own concurrency above 1 are refused together, whichever comes first", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, {});
  await configureGroup(a, queue, "x", { concurrency: 2 });
  await expect(configure(b, queue, { strictGroups: true })).rejects.toThrow(
    'strictGroups contradicts the concurrency of group "x"',
  );
  await configureGroup(a, queue, "x", { concurrency: 1 });
  await configure(b, queue, { strictGroups: true });
  await expect(configureGroup(a, queue, "x", { concurrency: 2, weight: 9 })).rejects.toThrow(
    "settings.concurrency above 1 contradicts the queue's strictGroups",
  );
  expect(await readGroup(b, queue, "x", "weight concurrency")).toEqual({ weight: 1, concurrency: 1 });
});

test("deleting a queue deletes its groups' settings", async () => {
  const { a } = replicas;
  const queue = await queueWith(a, { ordering: "FAIR", strictGroups: true }, grouped("x1"));
  await workOn(a).complete(leasesOf(await workOn(a).claim(queue)));
  await configureGroup(a, queue, "x", { paused: true });
  expect(await remove(a, queue)).toBe(true);
  await a.create(queue, grouped("x2"));
  expect(await claimAll(queue)).toBe("x2");
});
