import { expect, test } from "vitest";
import { type Data, names } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { queueWith } from "../support/policies.ts";
import { hourMs, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { times } from "../support/tickets.ts";

const replicas = useReplicas();
const full = { code: "QUEUE_FULL" };

const offer = (queue: string, inputs: object[], waitMs: number) => ({
  query: `mutation ($inputs: [TicketInput!]!) { createTickets(queue: "${queue}", inputs: $inputs, waitMs: ${waitMs}) { name } }`,
  variables: { inputs },
});

/** A producer that is known to be waiting by the time this returns. */
async function waitingProducer(queue: string, inputs: object[], socket = replicas.a.socket()) {
  const [held, probe] = [offer(queue, inputs, 60_000), offer(queue, inputs, 30)];
  const answer = socket.call(held.query, held.variables);
  await expect(socket.call(probe.query, probe.variables)).rejects.toMatchObject(full);
  return { answer };
}

test("maxSize is exact when producers race, and counts SCHEDULED tickets", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { maxSize: 10 }, [{ name: "later", delayMs: hourMs }]);
  const answers = await times(40, (n) =>
    (n % 2 ? a : b).create(queue, numbered(1)).then(
      () => "stored",
      (error: Data) => error.code,
    ),
  );
  expect(answers.sort()).toEqual([...Array(31).fill("QUEUE_FULL"), ...Array(9).fill("stored")]);
  expect(await b.counts(queue)).toMatchObject({ scheduled: 1, waiting: 9 });
});

test("with maxSize 5 and three busy workers, the ninth create waits", async () => {
  const queue = await queueWith(replicas.a, { maxSize: 5 }, numbered(3));
  await workOn(replicas.b).claim(queue, { limit: 3 });
  await replicas.a.create(queue, numbered(5));
  const { answer } = await waitingProducer(queue, [{ name: "ninth" }]);
  await workOn(replicas.b).claim(queue);
  expect(await answer).toEqual([{ name: "ninth" }]);
});

test("waiting producers get in by turns, and one that left stores nothing", async () => {
  const queue = await queueWith(replicas.a, { maxSize: 1 }, [{ name: "there" }]);
  const leaver = replicas.a.socket();
  const { query, variables } = offer(queue, [{ name: "left" }], 60_000);
  const { stop } = leaver.subscribe(query, variables);
  await waitingProducer(queue, [{ name: "first" }], leaver);
  stop();
  for (const name of ["second", "third"]) await waitingProducer(queue, [{ name }], leaver);
  for (const name of ["there", "first", "second", "third"])
    expect(names(await replicas.b.drain(queue, 9, 5000))).toEqual([name]);
});

test("the reserve goes only to urgent tickets, which pass a waiting routine one", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { maxSize: 3, reserve: { size: 1, maxPriority: -1 } }, numbered(2));
  await expect(b.create(queue, numbered(1))).rejects.toMatchObject(full);
  await b.create(queue, numbered(1, { priority: -1 }));
  const routine = await waitingProducer(queue, [{ name: "routine" }]);
  const urgent = await waitingProducer(queue, [{ name: "urgent", priority: -1 }]);
  await b.drain(queue, 1);
  await urgent.answer;
  expect(names(await b.drain(queue))).toEqual(["urgent", "t0", "t1"]);
  await routine.answer;
});

test("a partly urgent batch that fits is not held behind a routine one that does not", async () => {
  const queue = await queueWith(
    replicas.a,
    { maxSize: 4, reserve: { size: 2, maxPriority: -1 } },
    numbered(2),
  );
  const routine = await waitingProducer(queue, numbered(2));
  const mixed = await waitingProducer(queue, [{ name: "routine" }, { name: "urgent", priority: -1 }]);
  await replicas.b.drain(queue, 1);
  expect(await mixed.answer).toHaveLength(2);
  await replicas.b.drain(queue);
  await routine.answer;
});

test.each([numbered(4, { priority: -1 }), numbered(3)].map((inputs) => ({ inputs })))(
  "a batch that could never fit is refused at once (%#)",
  async ({ inputs }) => {
    const queue = await queueWith(replicas.a, { maxSize: 3, reserve: { size: 1, maxPriority: -1 } });
    const { query, variables } = offer(queue, inputs, 300_000);
    await expect(replicas.b.call(query, variables)).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
      message: expect.stringContaining("maxSize"),
    });
  },
);

test("a full queue takes back its own tickets, and answers a key that it holds", async () => {
  const { a, b } = replicas;
  const queue = await queueWith(a, { maxSize: 1 }, numbered(1));
  const [{ lease }] = await workOn(a).claim(queue);
  const keyed = await a.create(queue, [{ name: "keyed", key: "k" }]);
  await workOn(b).release([lease]);
  expect(await b.create(queue, [{ name: "keyed", key: "k" }])).toEqual(keyed);
  expect(await a.counts(queue)).toMatchObject({ waiting: 2 });
});
