import { expect, test } from "vitest";
import { type Data, newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { claimFromBand, configure, queueWith, readQueue, threeBands } from "../support/policies.ts";
import { createIn, hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("position counts within a band, and the estimate appears once the queue is served", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { bands: threeBands }, [...numbered(3), ...numbered(1, { priority: 2 })]);
  const places = () => b.list(queue, "WAITING", "position estimatedWaitMs");
  expect(await places()).toEqual([1, 2, 3, 1].map((position) => ({ position, estimatedWaitMs: null })));
  await claimFromBand(a, queue, "high", 1);
  await expect.poll(async () => (await places())[0].estimatedWaitMs).toBeGreaterThan(0);
  const [first, second, low] = await places();
  expect(second.estimatedWaitMs / first.estimatedWaitMs).toBeCloseTo(2, 1);
  expect(low.position).toBe(1);
  expect(low.estimatedWaitMs).toBeGreaterThan(second.estimatedWaitMs);
  expect(await b.list(queue, "CLAIMED", "position")).toEqual([{ position: null }]);
});

test("a watcher sees its place change", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  const [, { id }] = await a.create(queue, numbered(2));
  const seen = b
    .socket()
    .subscribe(`subscription { ticketUpdates(id: "${id}") { position estimatedWaitMs } }`);
  const reaches = (position: number | null) => expect.poll(() => seen.values.at(-1)?.position).toBe(position);
  await reaches(2);
  await a.create(queue, [{ name: "urgent", priority: -1 }]);
  await reaches(3);
  await configure(a, queue, { ordering: "FIFO" });
  await reaches(2);
  await a.drain(queue, 1);
  await reaches(1);
  await expect.poll(() => seen.values.at(-1).estimatedWaitMs, { timeout: 4000 }).toBeGreaterThan(0);
  await a.drain(queue, 1);
  await reaches(null);
});

test("history adds up what happened through either replica", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  await createIn(a, queue, "COMPLETED", numbered(3));
  await createIn(b, queue, "FAILED", numbered(2));
  await createIn(a, queue, "DRAINED", numbered(1));
  await createIn(b, queue, "SCHEDULED", numbered(1));
  await a.create(queue, numbered(4));
  const claims = await workOn(a).claim(queue, { limit: 4 });
  await workOn(b).fail(claims.map(({ lease }) => ({ lease, message: "again", retryInMs: hourMs })));
  for (const api of [a, b]) {
    const { history, oldestWaitMs } = await readQueue(
      api,
      queue,
      "oldestWaitMs history(minutes: 5) { created served completed failed retried drained meanWaitMs }",
    );
    const sum = (field: string) => history.reduce((total: number, minute: Data) => total + minute[field], 0);
    expect(["created", "served", "completed", "failed", "retried", "drained"].map(sum)).toEqual([
      11, 10, 3, 2, 4, 1,
    ]);
    expect([history.length, history[0].meanWaitMs, oldestWaitMs]).toEqual([5, null, null]);
  }
  await expect(readQueue(a, queue, "history(minutes: 1441) { at }")).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
  });
});

test("topGroups counts WAITING tickets only, those that are held back too", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(
    a,
    {},
    [..."xxyyyz"].map((group) => ({ name: "t", group })),
  );
  await a.create(queue, numbered(5, { group: "later", delayMs: hourMs }));
  await configure(a, queue, { groupConcurrency: 1 });
  await workOn(a).claim(queue, { limit: 9 });
  expect((await readQueue(b, queue, "topGroups { group waiting }")).topGroups).toEqual([
    { group: "y", waiting: 2 },
    { group: "x", waiting: 1 },
  ]);
});
