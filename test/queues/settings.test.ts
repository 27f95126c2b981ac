import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { configure, pause, queueWith, remove, resume, threeBands } from "../support/policies.ts";
import { createIn, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("a setting stays until it is changed or reset, on every replica", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { ordering: "FIFO", maxSize: 5, leaseMs: 1234 });
  expect((await configure(b, queue, { maxSize: null, leaseMs: 99 })).settings).toEqual({
    ordering: "FIFO",
    maxSize: 5,
    leaseMs: 99,
  });
  expect((await configure(a, queue, {}, ["MAX_SIZE", "LEASE_MS", "LEASE_MS"])).settings).toEqual({
    ordering: "FIFO",
    maxSize: null,
    leaseMs: 300_000,
  });
});

test.each<[object, string[], RegExp]>([
  [{ ordering: "PAYLOAD" }, [], /PAYLOAD needs a payloadPath/],
  [{ bands: [threeBands[1], threeBands[0]] }, [], /medium and high overlap/],
  [{ bands: [threeBands[0], { ...threeBands[1], name: "high" }] }, [], /high twice/],
  [{ bands: [{ ...threeBands[0], weight: 0 }] }, [], /bands\[0\]\.weight/],
  [{ maxSize: 1 }, [], /reserve.size is above maxSize/],
  [{}, ["MAX_SIZE"], /reserve needs a maxSize/],
  [{ maxSize: 9 }, ["MAX_SIZE"], /maxSize is also in reset/],
  [{ maxRetryDelayMs: 1 }, [], /retryDelayMs is above maxRetryDelayMs/],
  [{ rateLimit: { count: 0, perMs: 1 } }, [], /rateLimit.count/],
])("%j with reset %j is refused by name and changes nothing", async (settings, reset, message) => {
  const queue = await queueWith(replicas.a, { maxSize: 5, reserve: { size: 2, maxPriority: 0 } });
  await expect(configure(replicas.b, queue, { leaseMs: 1, ...settings }, reset)).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(message),
  });
  expect((await configure(replicas.a, queue, {})).settings).toEqual({
    ordering: "PRIORITY",
    maxSize: 5,
    leaseMs: 300_000,
  });
});

test("a paused queue takes tickets and hands none out", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  expect(await pause(a, queue)).toEqual({ paused: true });
  await b.create(queue, numbered(1));
  expect([await b.drain(queue), await workOn(b).claim(queue)]).toEqual([[], []]);
  await resume(a, queue);
  expect(await b.drain(queue)).toHaveLength(1);
});

test.each(["SCHEDULED", "WAITING", "CLAIMED", "FAILED"])(
  "a queue with a %s ticket is not deleted",
  async (state) => {
    const queue = newQueue();
    await createIn(replicas.a, queue, state, numbered(1));
    await expect(remove(replicas.b, queue)).rejects.toMatchObject({ code: "CONFLICT" });
  },
);

test("a deleted queue takes its settings and finished tickets with it", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { maxSize: 1 });
  const [id] = await createIn(a, queue, "COMPLETED", numbered(1));
  expect([await remove(b, queue), await remove(a, queue)]).toEqual([true, false]);
  expect(await workOn(a).ticket(id)).toBeNull();
  await a.create(queue, numbered(2));
  expect(await b.counts(queue)).toMatchObject({ waiting: 2, completed: 0 });
});
