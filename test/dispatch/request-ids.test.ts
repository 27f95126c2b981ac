import { expect, test } from "vitest";
import { type Api, newQueue } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { useReplicas } from "../support/servers.ts";
import { ids, inputs, times } from "../support/tickets.ts";

const replicas = useReplicas();
const either = (index: number) => (index % 2 ? replicas.a : replicas.b);
const create = (api: Api, queue: string, requestId: string, batch = inputs(2)) =>
  api.call(
    "mutation ($queue: String!, $requestId: ID, $batch: [TicketInput!]!) { createTickets(queue: $queue, requestId: $requestId, inputs: $batch) { id } }",
    { queue, requestId, batch },
  );
const drain = (api: Api, queue: string, requestId: string, limit = 2) =>
  api.call(
    "mutation ($queue: String!, $requestId: ID, $limit: Int!) { drainTickets(queue: $queue, requestId: $requestId, limit: $limit) { id } }",
    { queue, requestId, limit },
  );

test("a repeat on the other replica gets the first answer and changes nothing", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  const created = await create(a, queue, "r", inputs(5));
  expect(await create(b, queue, "r", inputs(5))).toEqual(created);
  expect(await drain(a, queue, "r")).toEqual(created.slice(0, 2));
  expect(await drain(b, queue, "r")).toEqual(created.slice(0, 2));
  expect(await a.counts(queue)).toMatchObject({ waiting: 3, drained: 2 });
  expect(await create(a, newQueue(), "r", inputs(5))).not.toEqual(created);
});

test.each([0, 100])("twins sent at once act once, with %i other tickets in line", async (others) => {
  const queue = newQueue();
  await replicas.a.create(queue, inputs(others));
  for (const call of [create, drain]) {
    const answers = await times(5, (id) => times(8, (twin) => call(either(twin), queue, `r${id}`)));
    for (const twins of answers) expect(twins).toEqual(twins.map(() => twins[0]));
    const handedOut = answers.flatMap(([first]) => ids(first));
    expect(new Set(handedOut).size).toBe(handedOut.length);
    expect(await replicas.a.counts(queue)).toMatchObject(
      call === create ? { waiting: others + 10 } : { drained: handedOut.length },
    );
  }
});

test("other arguments are a CONFLICT, for that call alone", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  await create(a, queue, "r");
  await drain(a, queue, "r");
  const conflict = { code: "CONFLICT", message: expect.stringContaining("requestId") };
  await Promise.all([
    expect(create(b, queue, "r", inputs(2, "other"))).rejects.toMatchObject(conflict),
    expect(create(b, queue, "r", [])).rejects.toMatchObject(conflict),
    expect(drain(b, queue, "r", 3)).rejects.toMatchObject(conflict),
    times(5, (id) => create(b, queue, `good${id}`)),
  ]);
  expect(await a.counts(queue)).toMatchObject({ waiting: 10, drained: 2 });
});

test("a call that got nothing is remembered too", async () => {
  const { a, b } = replicas;
  const queue = newQueue();
  expect(await drain(a, queue, "r")).toEqual([]);
  expect(await create(a, queue, "r", [])).toEqual([]);
  await a.create(queue, inputs(1));
  expect(await drain(b, queue, "r")).toEqual([]);
  await expect(create(b, queue, "r")).rejects.toMatchObject({ code: "CONFLICT" });
});

test("a repeat whose tickets have outgrown an answer is a CONFLICT, and changes nothing", async () => {
  const [queue, work] = [newQueue(), workOn(replicas.a)];
  await create(replicas.a, queue, "r", inputs(40));
  for (const { lease } of await work.claim(queue, { limit: 40 }))
    await work.complete([{ lease, result: "x".repeat(1_000_000) }]);
  await expect(create(replicas.b, queue, "r", inputs(40))).rejects.toMatchObject({
    code: "CONFLICT",
    message: expect.stringContaining("outgrown"),
  });
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 0, completed: 40 });
});

test("a repeated drain gives its tickets however many failures they have had", async () => {
  const [queue, work] = [newQueue(), workOn(replicas.a)];
  await replicas.a.create(queue, inputs(500, "t", { maxAttempts: 20 }));
  for (let attempt = 0; attempt < 9; attempt++) {
    const claims = await work.claim(queue, { limit: 500 });
    await work.fail(claims.map(({ lease }) => ({ lease, message: "x".repeat(8192), retryInMs: 0 })));
  }
  const drain = `mutation { drainTickets(queue: "${queue}", limit: 500, requestId: "once") { id } }`;
  const first = await replicas.a.call(drain);
  expect(first).toHaveLength(500);
  expect(await replicas.b.call(drain)).toEqual(first);
});
