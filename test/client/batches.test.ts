import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type BatchHandler, type BatchOptions, PermanentError, RetryLater } from "../../src/client/index.ts";
import { names } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { queueWith } from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

async function workOn(tickets: object[], handler: BatchHandler<unknown, unknown>, options: BatchOptions) {
  const [client, queue] = [
    clientOf(replicas.a.url),
    await queueWith(replicas.a, { maxAttempts: 1 }, tickets),
  ];
  const [sizes, errors] = [[] as number[], [] as unknown[]];
  const pool = client.workInBatches(
    queue,
    (batch, rest) => {
      sizes.push(batch.length);
      return handler(batch, rest);
    },
    { onFailure() {}, onError: (error) => errors.push(error), ...options },
  );
  const outcomes = async () =>
    (await client.searchTickets({ queue, where: {} })).nodes
      .reverse()
      .map(({ state, result, failures }) => [state, result ?? failures[0]?.message].join(" ").trim());
  return { client, queue, pool, sizes, errors, outcomes };
}

test("tickets come in order, up to the size, and returning nothing completes them", async () => {
  const seen: string[] = [];
  const { sizes, outcomes } = await workOn(inputs(7), (tickets) => void seen.push(...names(tickets)), {
    size: 3,
  });

  await expect.poll(outcomes).toEqual(Array(7).fill("COMPLETED"));
  expect([sizes, seen]).toEqual([[3, 3, 1], names(inputs(7))]);
});

test.each<[string, BatchHandler<unknown, unknown>, string[]]>([
  [
    "values and errors",
    () => [1, new PermanentError("no"), new RetryLater(hourMs)],
    ["COMPLETED 1", "FAILED no", "SCHEDULED"],
  ],
  ["promises", () => [sleep(5, 1), Promise.reject("no"), 3], ["COMPLETED 1", "FAILED no", "COMPLETED 3"]],
  [
    "Promise.allSettled",
    () => Promise.allSettled([1, Promise.reject(new Error("no")), Promise.reject("nor")]),
    ["COMPLETED 1", "FAILED no", "FAILED nor"],
  ],
  ["a throw", () => Promise.reject(new Error("no")), Array(3).fill("FAILED no")],
  [
    "too few outcomes",
    () => [Promise.reject(1)],
    Array(3).fill("FAILED The handler gave 1 outcomes for 3 tickets."),
  ],
])("each ticket is settled by its own outcome, given %s", async (_, handler, expected) => {
  const { outcomes } = await workOn(inputs(3), handler, { size: 3 });

  await expect.poll(outcomes).toEqual(expected);
});

test("a batch waits to fill, and starts as soon as it is full", async () => {
  const { queue, sizes } = await workOn(inputs(1), () => {}, { size: 3, fillMs: 60_000, concurrency: 2 });
  for (const claimed of [1, 2]) {
    await expect.poll(() => replicas.b.counts(queue)).toMatchObject({ claimed });
    await replicas.b.create(queue, inputs(1));
  }

  await expect.poll(() => sizes).toEqual([3]);
});

test("a batch that does not fill starts when its wait is over, or the pool stops", async () => {
  const brief = await workOn(inputs(2), () => {}, { size: 9, fillMs: 200 });
  const long = await workOn(inputs(2), () => {}, { size: 9, fillMs: 60_000 });
  await expect.poll(() => replicas.b.counts(long.queue)).toMatchObject({ claimed: 2 });
  await long.pool.stop();

  expect(await long.outcomes()).toEqual(["COMPLETED", "COMPLETED"]);
  await expect.poll(() => brief.sizes).toEqual([2]);
});

test("a batch stops filling well before a ticket's time is up", async () => {
  const { outcomes } = await workOn(inputs(1, "t", { timeoutMs: 5000 }), () => {}, {
    size: 9,
    fillMs: 60_000,
  });

  await expect.poll(outcomes).toEqual(["COMPLETED"]);
});

test("a running batch has its leases renewed, and no ticket is claimed before there is a place for it", async () => {
  const { client, queue, sizes, outcomes } = await workOn(
    inputs(1),
    async (_, { jobs }) => {
      jobs[0].log("slow");
      await sleep(1500);
    },
    { size: 5, leaseMs: 600 },
  );
  await expect.poll(() => sizes).toEqual([1]);
  const { id } = await client.createTicket({ name: "next" }, { queue });
  expect(await client.ticket(id, { waitMs: 300 })).toMatchObject({ state: "WAITING" });

  await expect.poll(outcomes).toEqual(["COMPLETED", "COMPLETED"]);
  expect(await client.ticketLogs(id)).toMatchObject([{ message: "slow" }]);
});

test("a cancel aborts its own job, and the rest of the batch goes on", async () => {
  const { client, queue, sizes, outcomes, errors } = await workOn(
    inputs(2),
    async (_, { jobs, signal }) => {
      await once(jobs[0].signal, "abort");
      return [1, signal.aborted || jobs[1].signal.aborted];
    },
    { size: 2 },
  );
  await expect.poll(() => sizes).toEqual([2]);
  await client.cancelTickets({ queue, state: "CLAIMED", where: { name: "t0" } });

  await expect.poll(outcomes).toEqual(["CANCELLED", "COMPLETED false"]);
  expect(errors).toEqual([]);
});

test("when every ticket's time is up the batch's signal aborts, and the next batch starts", async () => {
  const { outcomes } = await workOn(
    [...inputs(2, "t", { timeoutMs: 200 }), { name: "next" }],
    async (tickets, { signal }) => {
      if (tickets.length === 2) await once(signal, "abort");
    },
    { size: 2 },
  );

  await expect
    .poll(outcomes)
    .toEqual(["FAILED The attempt timed out.", "FAILED The attempt timed out.", "COMPLETED"]);
});

test.each([
  ["size must be a whole number", {}],
  ["size must be from 1 to 10000", { size: 10_001 }],
  ["fillMs must be from 0 to 300000", { size: 1, fillMs: -1 }],
  ["batchSize is no option here", { batchSize: 1 }],
])("%s", (message, options) => {
  expect(() => clientOf(replicas.a.url).workInBatches("q", () => {}, options as BatchOptions)).toThrow(
    message,
  );
});
