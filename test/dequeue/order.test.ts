import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type Data, names, newQueue, unwrap } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

const page = (queue: string, first: number, after?: string, state = "WAITING") =>
  replicas.b.call(
    `query ($queue: String!, $first: Int!, $after: String, $state: TicketState!) {
      tickets(queue: $queue, first: $first, after: $after, state: $state) {
        nodes { name } edges { cursor } pageInfo { endCursor hasNextPage hasPreviousPage } } }`,
    { queue, first, after, state },
  );

test("any mix of creates and drains agrees with a sorted list", async () => {
  const priority = fc.oneof(fc.integer({ min: -1, max: 1 }), fc.integer({ min: -32_768, max: 32_767 }));
  const action = fc.oneof(fc.array(priority, { maxLength: 8 }), fc.integer({ min: 1, max: 6 }));
  const steps = fc.array(fc.tuple(fc.constantFrom("a", "b"), action), { maxLength: 12 });
  const property = fc.property(steps, async (steps) => {
    const queue = newQueue();
    const model: Data[] = [];
    for (const [step, [replica, action]] of steps.entries()) {
      if (typeof action === "number") {
        expect(names(await replicas[replica].drain(queue, action))).toEqual(names(model.splice(0, action)));
      } else {
        const batch = action.map((priority, index) => ({ name: `${step}.${index}`, priority }));
        expect(names(await replicas[replica].create(queue, batch))).toEqual(names(batch));
        model.push(...batch);
        model.sort((x, y) => x.priority - y.priority);
      }
    }
    expect(names(await replicas.a.list(queue))).toEqual(names(model));
    expect((await replicas.b.counts(queue))?.waiting ?? 0).toBe(model.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each(["WAITING", "DRAINED"])("pages of %s tickets add up to the whole list", async (state) => {
  const queue = newQueue();
  await replicas.a.create(
    queue,
    inputs(21).map((input, index) => ({ ...input, priority: (index % 3) - 1 })),
  );
  if (state === "DRAINED") for (const limit of [10, 11]) await replicas.a.drain(queue, limit);
  const pages = [await page(queue, 7, undefined, state)];
  while (pages.at(-1).pageInfo.hasNextPage)
    pages.push(await page(queue, 7, pages.at(-1).pageInfo.endCursor, state));
  expect(pages.map(({ pageInfo }) => pageInfo.hasPreviousPage)).toEqual([false, true, true]);
  expect(pages.flatMap(({ nodes }) => names(nodes))).toEqual(names(await replicas.a.list(queue, state)));
});

test("a cursor keeps its place after its ticket has left", async () => {
  const queue = newQueue();
  await replicas.a.create(queue, inputs(5));
  const { edges } = await page(queue, 2);
  await replicas.a.drain(queue, 3);
  await replicas.a.create(queue, [{ name: "urgent", priority: -1 }]);
  expect(names((await page(queue, 10, edges[1].cursor)).nodes)).toEqual(["t3", "t4"]);
  await expect(page(newQueue(), 10, edges[1].cursor)).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
});

test("Mutation.tickets shows the line between two mutations", async () => {
  const result = await replicas.a.result(`mutation {
    createTicket(input: { name: "x" }) { state }
    before: tickets { nodes { name } }
    drainTickets { state }
    after: tickets { nodes { name } } }`);
  expect(unwrap(result)).toEqual({
    createTicket: { state: "WAITING" },
    before: { nodes: [{ name: "x" }] },
    drainTickets: [{ state: "DRAINED" }],
    after: { nodes: [] },
  });
});

test("a ticket is found by its whole id and by no near miss", async () => {
  const [{ id }] = await replicas.a.create(newQueue(), inputs(1));
  const find = (id: string) => replicas.b.call("query ($id: ID!) { ticket(id: $id) { name } }", { id });
  expect(await find(id)).toEqual({ name: "t0" });
  expect(await find(id.slice(0, -1) + (id.endsWith("0") ? "1" : "0"))).toBeNull();
});

test("a page and a drain stop at 16 MiB of payloads, and the rest follows", async () => {
  const { a } = replicas;
  const queue = newQueue();
  const payload = "x".repeat(2 ** 20 - 2);
  for (const prefix of ["a", "b"]) await a.create(queue, inputs(9, prefix, { payload }));

  const first = await page(queue, 100);
  expect(first.nodes).toHaveLength(16);
  expect(first.pageInfo.hasNextPage).toBe(true);
  expect(names((await page(queue, 100, first.pageInfo.endCursor)).nodes)).toEqual(["b7", "b8"]);

  const taken = await a.drain(queue);
  expect(taken.length).toBeLessThanOrEqual(16);
  expect(names([...taken, ...(await a.drain(queue))])).toEqual(names([...inputs(9, "a"), ...inputs(9, "b")]));
});
