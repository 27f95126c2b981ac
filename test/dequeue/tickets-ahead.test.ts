import * as fc from "fast-check";
import { expect, test } from "vitest";
import { workOn } from "../support/leases.ts";
import { queueWith, threeBands } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { ids, inputs } from "../support/tickets.ts";

const replicas = useReplicas();

test.each(["PRIORITY", "FAIR"])("without bands, under %s, it is the position less one", async (ordering) => {
  const queue = await queueWith(replicas.a, { ordering }, inputs(3));
  const [{ ticket }] = await workOn(replicas.a).claim(queue);

  expect(await replicas.b.list(queue, "WAITING", "ticketsAhead")).toEqual([
    { ticketsAhead: 0 },
    { ticketsAhead: 1 },
  ]);
  expect(await workOn(replicas.b).ticket(ticket.id, "ticketsAhead")).toEqual({ ticketsAhead: null });
});

test("with bands, it tells the order in which tickets are then served, to within a turn of its band", async () => {
  const bands = fc.array(fc.record({ weight: fc.integer({ min: 1, max: 9 }), size: fc.nat(25) }), {
    minLength: 2,
    maxLength: 4,
  });
  const property = fc.property(bands, async (given) => {
    const queue = await queueWith(
      replicas.a,
      { bands: given.map(({ weight }, n) => ({ name: `b${n}`, maxPriority: n, weight })) },
      given.flatMap(({ size }, priority) => inputs(size, "t", { priority })),
    );
    const foretold = await replicas.b.list(queue, "WAITING", "id priority ticketsAhead");
    const served = ids(await replicas.a.drain(queue));
    const round = given.reduce((sum, { weight }) => sum + weight, 0);
    for (const { id, priority, ticketsAhead } of foretold)
      expect(Math.abs(served.indexOf(id) - ticketsAhead)).toBeLessThanOrEqual(
        Math.max(given.length, round / given[priority].weight),
      );
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("the estimated wait follows from it", async () => {
  const queue = await queueWith(
    replicas.a,
    { bands: threeBands },
    [0, 1, 2].flatMap((priority) => inputs(20, "t", { priority })),
  );
  await replicas.a.drain(queue, 9);
  const line = await replicas.b.list(queue, "WAITING", "band position ticketsAhead estimatedWaitMs");
  const second = line.find(
    ({ band, position }: { band: string; position: number }) => band === "low" && position === 2,
  );

  expect(second.ticketsAhead).toBe(14);
  expect(second.estimatedWaitMs / line[0].estimatedWaitMs).toBeCloseTo(15, 0);
});
