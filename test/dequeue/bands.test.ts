import { expect, test } from "vitest";
import type { Data } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { claimed, claimFromBand, configure, queueWith, readQueue, threeBands } from "../support/policies.ts";
import { expectCountsToMatchLists, hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { times } from "../support/tickets.ts";

const replicas = useReplicas();

const backlog = (count: number, priorities: number[]) =>
  priorities.flatMap((priority) => numbered(count, { priority }));
const shares = (served: Data[]) =>
  threeBands.map(({ name }) => served.filter(({ band }) => band === name).length);

test("bands of 5:3:1, added to a backlog, get 500, 300 and 100 of 900", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, {}, backlog(600, [0, 1, 2]));
  await configure(b, queue, { bands: threeBands });
  expect(shares((await times(90, (n) => (n % 2 ? a : b).drain(queue, 10, 0, "band"))).flat())).toEqual([
    500, 300, 100,
  ]);
  expect((await readQueue(b, queue, "bands { waiting }")).bands).toEqual([
    { waiting: 100 },
    { waiting: 300 },
    { waiting: 500 },
  ]);
});

test("an empty band's share goes to the others, and is not saved up", async () => {
  const { a } = replicas;
  const queue = await queueWith(a, { bands: threeBands }, backlog(100, [1, 2]));
  expect(shares((await times(8, () => a.drain(queue, 10, 0, "band"))).flat())).toEqual([0, 60, 20]);
  await a.create(queue, backlog(100, [0]));
  expect(shares(await a.drain(queue, 18, 0, "band"))).toEqual([10, 6, 2]);
});

test("new weights owe nothing to the old ones", async () => {
  const { a, b } = replicas;
  const lopsided = threeBands.map((band, n) => ({ ...band, weight: n === 0 ? 1000 : 1 }));
  const queue = await queueWith(a, { bands: lopsided }, backlog(300, [0, 1, 2]));
  await a.drain(queue, 200);
  await configure(b, queue, { bands: threeBands });
  expect(shares(await a.drain(queue, 90, 0, "band"))).toEqual([50, 30, 10]);
});

test("a claim that names a band gets only that band, and the last band takes the rest", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(
    a,
    { bands: threeBands },
    [-9, 1, 99, 2].map((priority) => ({ name: `p${priority}`, priority })),
  );
  expect(claimed(await claimFromBand(b, queue, "low"))).toEqual(["p2", "p99"]);
  await workOn(a).reprioritize(queue, 0, { state: "WAITING" });
  expect(claimed(await claimFromBand(b, queue, "high"))).toEqual(["p-9", "p1"]);
  await expect(claimFromBand(b, queue, "hihg")).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining("hihg"),
  });
});

test("a band breaches its SLA while a ticket has waited too long", async () => {
  const { a, b } = replicas;
  const bands = threeBands.map((band, n) => ({ ...band, slaMs: n === 1 ? hourMs : 1 }));
  const queue = await queueWith(a, { bands }, [
    ...backlog(1, [0, 1]),
    { name: "later", priority: 2, delayMs: hourMs },
  ]);
  const breaches = async () =>
    (await readQueue(b, queue, "bands { breachingSla }")).bands.map((band: Data) => band.breachingSla);
  await expect.poll(breaches).toEqual([true, false, false]);
  await claimFromBand(a, queue, "high");
  expect(await breaches()).toEqual([false, false, false]);
});

test("removing the bands leaves one line", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { bands: threeBands }, backlog(1, [2, 1, 0]));
  await configure(b, queue, {}, ["BANDS"]);
  await expectCountsToMatchLists(a, queue);
  expect(await a.drain(queue, 9, 0, "priority band")).toEqual(
    [0, 1, 2].map((priority) => ({ priority, band: null })),
  );
});
