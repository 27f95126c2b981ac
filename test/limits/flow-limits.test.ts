import { expect, test } from "vitest";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { claimed, configure, leasesOf, pause, queueWith, resume } from "../support/policies.ts";
import { hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { times } from "../support/tickets.ts";

const replicas = useReplicas();

test("concurrency bounds claims, even when lowered below what is held, and not drains", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { concurrency: 3 }, numbered(20));
  const claims = (await times(10, (n) => workOn(n % 2 ? a : b).claim(queue, { limit: 2 }))).flat();
  expect(claims).toHaveLength(3);
  await configure(a, queue, { concurrency: 1 });
  await workOn(a).complete(leasesOf(claims.slice(2)));
  expect(await workOn(b).claim(queue)).toEqual([]);
  expect(await b.drain(queue, 2)).toHaveLength(2);
});

test("claims and drains on both replicas count towards one rate limit", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { rateLimit: { count: 7, perMs: hourMs } }, numbered(30));
  expect(
    (await times(10, (n) => (n % 2 ? a.drain(queue, 2) : workOn(b).claim(queue, { limit: 2 })))).flat(),
  ).toHaveLength(7);
});

test("a rate limit wakes the claim that waits for it", async () => {
  const queue = await queueWith(replicas.a, { rateLimit: { count: 1, perMs: 60 } }, numbered(6));
  const started = performance.now();
  for (let n = 0; n < 6; n++)
    expect(await workOn(replicas.b).claim(queue, { limit: 9, waitMs: 5000 })).toHaveLength(1);
  expect(performance.now() - started).toBeGreaterThan(300);
  expect(performance.now() - started).toBeLessThan(3000);
});

test("no window holds more than the rate limit's count, however claims come", async () => {
  const [count, perMs] = [10, 400];
  const queue = await queueWith(replicas.a, { rateLimit: { count, perMs } }, numbered(45));
  // Taking a few early puts the later grants out of step with the windows.
  const claims = await workOn(replicas.a).claim(queue, { limit: 3, leaseMs: hourMs });
  await times(4, async (n) => {
    const work = workOn(n % 2 ? replicas.a : replicas.b);
    while (claims.length < 45)
      claims.push(...(await work.claim(queue, { limit: n + 1, waitMs: 100, leaseMs: hourMs })));
  });
  const moments = claims.map(({ expiresAt }) => Date.parse(expiresAt)).sort((a, b) => a - b);
  for (let n = count; n < moments.length; n++)
    expect(moments[n]! - moments[n - count]!).toBeGreaterThanOrEqual(perMs);
});

test("group, concurrency and rate limits hold together", async () => {
  const worker = workOn(replicas.b);
  const queue = await queueWith(
    replicas.a,
    { groupConcurrency: 1, concurrency: 3, rateLimit: { count: 4, perMs: hourMs } },
    ["x1", "x2", "x3", "y1", "z1", "w1"].map((name) => ({ name, group: name[0] })),
  );
  const first = await worker.claim(queue, { limit: 9 });
  expect(claimed(first)).toEqual(["x1", "y1", "z1"]);
  await worker.complete(leasesOf(first));
  expect(claimed(await worker.claim(queue, { limit: 9 }))).toEqual(["x2"]);
});

describeOnPostgres("an empty queue with a rate limit", () => {
  test("does not tell idle takers to look again for each token", async () => {
    const queue = await queueWith(replicas.a, { rateLimit: { count: 10, perMs: 10 } });
    const drain = "select retry_in_ms from ticketq.drain_tickets($1, '{1000}', 1000, null, null, null, null)";
    expect(await replicas.sql(drain, [queue])).toEqual([{ retry_in_ms: null }]);
  });
});

/** Holds the queue's next ticket back, and gives the act that lets it go. */
type Hold = (queue: string) => Promise<() => Promise<unknown>>;
const byLease: Hold = async (queue) => {
  const claims = await workOn(replicas.a).claim(queue);
  return () => workOn(replicas.a).complete(leasesOf(claims));
};
const byPause: Hold = async (queue) => {
  await pause(replicas.a, queue);
  return () => resume(replicas.a, queue);
};

test.each<[string, object, Hold]>([
  ["concurrency frees", { concurrency: 1 }, byLease],
  ["its group frees", { groupConcurrency: 1 }, byLease],
  ["the queue resumes", {}, byPause],
])("a waiting claim is woken when %s, without the fallback poll", async (_, settings, hold) => {
  const queue = await queueWith(replicas.a, settings, numbered(16, { group: "x" }));
  const socket = replicas.b.socket();
  const claim = (waitMs: number) =>
    socket.call(`mutation { claimTickets(queue: "${queue}", waitMs: ${waitMs}) { lease } }`);
  for (let round = 0; round < 8; round++) {
    const free = await hold(queue);
    const claiming = claim(5000);
    expect(await claim(0)).toEqual([]);
    await free();
    const freed = performance.now();
    const claims = await claiming;
    // Rounds follow each other at once, so after one poll the next is nearly a whole second away.
    expect(performance.now() - freed).toBeLessThan(700);
    expect(await workOn(replicas.a).complete(claims)).toHaveLength(1);
  }
});
