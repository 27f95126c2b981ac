import { expect, test } from "vitest";
import { names } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import {
  claimed,
  claimFromBand,
  configure,
  grouped,
  leasesOf,
  queueWith,
  threeBands,
} from "../support/policies.ts";
import { hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

const claimAll = (queue: string) => workOn(replicas.b).claim(queue, { limit: 99 });

test("a flood in one group does not hold another up", async () => {
  const queue = await queueWith(replicas.a, { groupConcurrency: 1 }, numbered(10_000, { group: "x" }));
  expect(claimed(await claimAll(queue))).toEqual(["t0"]);
  await replicas.a.create(queue, [...grouped("y1"), { name: "free1" }, { name: "free2" }]);
  expect(claimed(await claimAll(queue))).toEqual(["y1", "free1", "free2"]);
});

test.each<
  [string, string, (work: ReturnType<typeof workOn>, lease: string, queue: string) => Promise<unknown>]
>([
  ["completion", "x2", (work, lease) => work.complete([{ lease }])],
  ["a dead letter", "x2", (work, lease) => work.fail([{ lease, message: "no", retry: false }])],
  ["a backoff", "x2", (work, lease) => work.fail([{ lease, message: "no", retryInMs: hourMs }])],
  ["a retry at once", "x1", (work, lease) => work.fail([{ lease, message: "no", retryInMs: 0 }])],
  ["a release", "x1", (work, lease) => work.release([lease])],
  ["a lapse", "x1", (work, lease) => work.extend([{ lease, leaseMs: 1 }])],
  ["a cancel", "x2", (work, _, queue) => work.cancel(queue, { state: "CLAIMED" })],
  ["a purge", "x2", (work, _, queue) => work.purge(queue, { state: "CLAIMED" })],
])("after %s the group goes on with %s alone", async (_, next, end) => {
  const queue = await queueWith(replicas.a, { groupConcurrency: 1 }, grouped("x1 x2 x3"));
  const [{ lease }] = await claimAll(queue);
  await end(workOn(replicas.a), lease, queue);
  expect(claimed(await workOn(replicas.b).claim(queue, { limit: 9, waitMs: 5000 }))).toEqual([next]);
});

test("a group's next ticket steps up when its first is drained, cancelled or overtaken", async () => {
  const [{ a }, work] = [replicas, workOn(replicas.a)];
  const queue = await queueWith(a, { groupConcurrency: 1 }, grouped("x1 x2 x3 x4 x5"));
  await a.drain(queue, 1);
  await work.cancel(queue, { state: "WAITING", where: { name: "x2" } });
  await work.reprioritize(queue, -1, { state: "WAITING", where: { name: "x5" } });
  const claims = await claimAll(queue);
  expect(claimed(claims)).toEqual(["x5"]);
  expect(names(await a.drain(queue, 1))).toEqual(["x3"]);
  await work.complete(leasesOf(claims));
  expect(claimed(await claimAll(queue))).toEqual(["x4"]);
});

test("the limit spans bands", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(
    a,
    { groupConcurrency: 1, bands: threeBands },
    [0, 2].map((priority) => ({ name: `p${priority}`, group: "x", priority })),
  );
  const claims = await claimFromBand(a, queue, "low");
  expect([claimed(claims), await claimAll(queue)]).toEqual([["p2"], []]);
  await workOn(a).complete(leasesOf(claims));
  expect(claimed(await claimFromBand(b, queue, "high"))).toEqual(["p0"]);
});

test("setting, raising and removing the limit applies to what is there", async () => {
  const { a } = replicas;
  const queue = await queueWith(a, {}, grouped("x1 x2 x3 x4 x5"));
  await workOn(a).claim(queue);
  await configure(a, queue, { groupConcurrency: 1 });
  expect(await claimAll(queue)).toEqual([]);
  await configure(a, queue, { groupConcurrency: 3 });
  expect(claimed(await claimAll(queue))).toEqual(["x2", "x3"]);
  await configure(a, queue, {}, ["GROUP_CONCURRENCY"]);
  expect(claimed(await claimAll(queue))).toEqual(["x4", "x5"]);
});
