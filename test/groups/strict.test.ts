import { expect, test } from "vitest";
import { names } from "../support/api.ts";
import { clientOf, range } from "../support/clients.ts";
import { workOn } from "../support/leases.ts";
import { claimed, configure, grouped, leasesOf, queueWith, readGroup } from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

const strict = (tickets: object[]) => queueWith(replicas.a, { strictGroups: true }, tickets);
const claimAll = async (queue: string, waitMs = 0) =>
  claimed(await workOn(replicas.b).claim(queue, { limit: 99, waitMs })).join(" ");
const blockedBy = async (queue: string) =>
  (await readGroup(replicas.b, queue, "e", "blockedBy { name state }")).blockedBy;

/** A queue of e1, e2 and e3, of which e1 is claimed. */
async function running(leaseMs = hourMs) {
  const queue = await strict(grouped("e1 e2 e3"));
  const work = workOn(replicas.a);
  const [{ lease }] = await work.claim(queue, { limit: 9, leaseMs });
  return { queue, lease, work };
}

test("a group runs in insertion order whatever its priorities, beside other groups and tickets without one", async () => {
  const queue = await strict([
    ...grouped("e1", { priority: 5 }),
    ...grouped("e2 f1 f2"),
    { name: "x1" },
    { name: "x2" },
  ]);
  expect(await claimAll(queue)).toBe("f1 x1 x2 e1");
  expect(await blockedBy(queue)).toBeNull();
});

test("a retry holds up the rest", async () => {
  const { queue, lease, work } = await running();
  await work.fail([{ lease, message: "no", retryInMs: 500 }]);
  expect(await blockedBy(queue)).toEqual({ name: "e1", state: "SCHEDULED" });
  expect(await claimAll(queue, 10_000)).toBe("e1");
});

test("a ticket whose lease lapses runs again before the next", async () => {
  const { queue } = await running(1);
  expect(await claimAll(queue, 10_000)).toBe("e1");
});

test("a delayed ticket holds up those after it", async () => {
  const queue = await strict([...grouped("e1", { delayMs: hourMs }), ...grouped("e2")]);
  expect([await claimAll(queue), await replicas.a.drain(queue)]).toEqual(["", []]);
  await workOn(replicas.a).cancel(queue, { state: "SCHEDULED" });
  expect(await claimAll(queue)).toBe("e2");
});

test.each([
  ["requeue", "e1"],
  ["purge", "e2"],
] as const)("a dead letter holds up the rest until a %s", async (change, next) => {
  const { queue, lease, work } = await running();
  await work.fail([{ lease, message: "no", retry: false }]);
  expect([await claimAll(queue), await blockedBy(queue)]).toEqual(["", { name: "e1", state: "FAILED" }]);
  await work[change](queue, { state: "FAILED" });
  expect([await claimAll(queue), await blockedBy(queue)]).toEqual([next, null]);
});

test.each(["complete", "fail", "release"] as const)(
  "after a cancel the next waits until the worker calls %s",
  async (how) => {
    const { queue, lease, work } = await running();
    await work.cancel(queue, { state: "CLAIMED" });
    await work.extend([{ lease }]);
    await work.release([lease.replace(/^\w+/, "0".repeat(16))]);
    expect([await claimAll(queue), await blockedBy(queue)]).toEqual(["", { name: "e1", state: "CANCELLED" }]);
    const letGo = {
      complete: () => work.complete([{ lease }]),
      fail: () => work.fail([{ lease, message: "no" }]),
      release: () => work.release([lease]),
    };
    expect(await letGo[how]()).toMatchObject([{ outcome: "LEASE_LOST" }]);
    expect(await claimAll(queue)).toBe("e2");
  },
);

test("after a cancel the next waits for the lease of a worker that has gone, even if the ticket is not kept", async () => {
  const { queue, lease, work } = await running();
  await configure(replicas.a, queue, { retentionSeconds: 0 });
  const [{ expiresAt }] = await work.extend([{ lease, leaseMs: 2500 }]);
  await work.cancel(queue, { state: "CLAIMED" });
  const [next] = await work.claim(queue, { waitMs: 10_000, leaseMs: hourMs });
  expect(next.ticket.name).toBe("e2");
  expect(Date.parse(next.expiresAt) - hourMs).toBeGreaterThanOrEqual(Date.parse(expiresAt));
});

test("a ticket that is cancelled and requeued while it runs is named as what blocks its group", async () => {
  const { queue, work } = await running();
  await work.cancel(queue, { state: "CLAIMED" });
  await work.requeue(queue, { state: "CANCELLED" });
  expect([await claimAll(queue), await blockedBy(queue)]).toEqual(["", { name: "e1", state: "WAITING" }]);
});

test("an older ticket that is requeued waits for the one that is running, and then goes first", async () => {
  const { queue, lease, work } = await running();
  await work.complete([{ lease }]);
  const second = await work.claim(queue);
  await work.requeue(queue, { state: "COMPLETED" });
  expect([await claimAll(queue), await replicas.a.drain(queue)]).toEqual(["", []]);
  await work.complete(leasesOf(second));
  expect(await claimAll(queue)).toBe("e1");
});

test("drains keep the order, and empty the queue", async () => {
  const tickets = range(250).map((n) => ({ name: `e${n}`, group: "e", priority: -n }));
  const queue = await strict(tickets);
  const drained: string[] = [];
  for (let some = ["start"]; some.length > 0; drained.push(...some))
    some = names(await replicas.b.drain(queue));
  expect(drained).toEqual(names(tickets));
});

test("turning it on applies to what is there, dead letters included, and turning it off frees the rest", async () => {
  const work = workOn(replicas.a);
  const queue = await queueWith(replicas.a, {}, grouped("e1 e2 f1 f2"));
  await work.fail([{ lease: (await work.claim(queue))[0].lease, message: "no", retry: false }]);
  await configure(replicas.a, queue, { strictGroups: true });
  expect(await claimAll(queue)).toBe("f1");
  await configure(replicas.a, queue, { strictGroups: false });
  expect(await claimAll(queue)).toBe("e2 f2");
});

test("a pool lets go of a cancelled ticket when its handler ends, and not before", async () => {
  const queue = await strict(grouped("e1 e2"));
  const log: string[] = [];
  clientOf(replicas.b.url).work(
    queue,
    async ({ name }, job) => {
      log.push(`${name} starts`);
      if (name !== "e1") return;
      await workOn(replicas.a).cancel(queue, { state: "CLAIMED" });
      await job.progress("hears of the cancel");
      log.push(`aborted: ${job.signal.aborted}`, `others get: ${await claimAll(queue, 300)}`);
    },
    { concurrency: 2, leaseMs: hourMs },
  );
  await expect.poll(() => log).toEqual(["e1 starts", "aborted: true", "others get: ", "e2 starts"]);
});

test.each(["PRIORITY", "FAIR"])(
  "racing pools that fail and retry run each account's events in order, under %s",
  async (ordering) => {
    const queue = await queueWith(replicas.a, {
      strictGroups: true,
      ordering,
      retryDelayMs: 1,
      maxAttempts: 9,
    });
    const done: Record<string, number[]> = { a: [], b: [], c: [], d: [] };
    const busy = new Set<string>();
    const overlaps: string[] = [];
    for (const { url } of [replicas.a, replicas.b])
      clientOf(url).work<number>(
        queue,
        async ({ group, payload, attempt }) => {
          if (busy.has(group!)) overlaps.push(group!);
          busy.add(group!);
          await new Promise(setImmediate);
          busy.delete(group!);
          if (payload % 7 === 0 && attempt === 1) throw new Error("no");
          done[group!].push(payload);
        },
        { concurrency: 4, onFailure() {} },
      );
    for (const n of range(30))
      await (n % 2 ? replicas.a : replicas.b).create(
        queue,
        Object.keys(done).map((group) => ({ name: "event", group, payload: n, priority: (n * 7) % 3 })),
      );
    await expect.poll(() => Object.values(done)).toEqual(Array(4).fill(range(30)));
    expect(overlaps).toEqual([]);
  },
);
