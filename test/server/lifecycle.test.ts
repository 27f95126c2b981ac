import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("a ticket is delayed, retried, released, lapsed and completed, and its caller gets the result", async () => {
  const [queue, a, b] = [newQueue(), workOn(replicas.a), workOn(replicas.b)];
  const after = await replicas.b.cursor(queue);
  const events = replicas.b
    .socket()
    .subscribe(`subscription { ticketEvents(queue: "${queue}", after: "${after}") { kind } }`);
  const [{ id, state }] = await replicas.a.create(
    queue,
    [{ name: "job", delayMs: 50, key: "k", group: "g" }],
    "id state",
  );
  expect(state).toBe("SCHEDULED");
  const awaited = b.ticket(id, "state result attempt progress failures { attempt message worker }", 10_000);

  const [first] = await b.claim(queue, { waitMs: 5000, worker: "one" });
  expect(await a.fail([{ lease: first.lease, message: "boom\0", retryInMs: 20 }])).toMatchObject([
    { outcome: "OK", state: "SCHEDULED" },
  ]);
  const [second] = await a.claim(queue, { waitMs: 5000 });
  expect(await b.release([second.lease])).toEqual([{ outcome: "OK", state: "WAITING" }]);
  const [lapsing] = await a.claim(queue, { leaseMs: 30 });
  const [last] = await b.claim(queue, { waitMs: 5000 });
  expect(await a.extend([{ lease: last.lease, progress: 0.5 }])).toMatchObject([
    { outcome: "OK", state: "CLAIMED" },
  ]);
  const results = await a.complete([
    { lease: lapsing.lease, result: 1 },
    { lease: last.lease, result: 2 },
    { lease: last.lease, result: 3 },
  ]);
  expect(results.map(({ outcome }) => outcome)).toEqual(["LEASE_LOST", "OK", "OK"]);

  expect(await awaited).toEqual({
    state: "COMPLETED",
    result: 2,
    attempt: 3,
    progress: 0.5,
    failures: [
      { attempt: 1, message: "boom\ufffd", worker: "one" },
      { attempt: 2, message: expect.stringContaining("lapsed"), worker: null },
    ],
  });
  await expect
    .poll(() => events.values.map(({ kind }) => kind).join(" "))
    .toBe("CREATED DUE CLAIMED RETRIED DUE CLAIMED RELEASED CLAIMED RETRIED CLAIMED COMPLETED");
});

test("an operator reprioritises, cancels, requeues and purges", async () => {
  const [queue, operator] = [newQueue(), workOn(replicas.a)];
  const [, , c] = await replicas.a.create(queue, [
    { name: "a", group: "x", key: "a" },
    { name: "b", group: "x" },
    { name: "c" },
  ]);
  expect(await operator.reprioritize(queue, -1, { where: { ids: [c.id] } })).toEqual({
    count: 1,
    more: false,
  });
  expect(await operator.cancel(queue, { state: "WAITING", where: { group: "x" }, limit: 1 })).toEqual({
    count: 1,
    more: true,
  });
  expect(names(await replicas.b.list(queue))).toEqual(["c", "b"]);
  expect(await operator.requeue(queue, { state: "CANCELLED" })).toEqual({ count: 1, more: false });
  expect(names(await replicas.b.list(queue))).toEqual(["c", "a", "b"]);
  expect(await operator.purge(queue, { state: "WAITING", where: { priority: 0 } })).toEqual({
    count: 2,
    more: false,
  });
  expect(await replicas.b.counts(queue)).toMatchObject({ waiting: 1, cancelled: 0 });
});
