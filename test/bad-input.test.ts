import { getIntrospectionQuery } from "graphql";
import { expect, test } from "vitest";
import { type Data, names, newQueue } from "./support/api.ts";
import { describeOnPostgres } from "./support/databases.ts";
import { useReplicas } from "./support/servers.ts";
import { inputs, times } from "./support/tickets.ts";

const replicas = useReplicas({ logLevel: "silent" });
const MiB = 2 ** 20;
const refusal = (text: string) => ({ code: "BAD_USER_INPUT", message: expect.stringContaining(text) });
const nested = (depth: number): unknown => (depth === 0 ? 0 : [nested(depth - 1)]);
const create = (input: object) => replicas.a.create(newQueue(), [{ name: "x", ...input }]);
const createWith = (argument: string) =>
  replicas.a.call(`mutation { createTicket(input: { name: "x" }, ${argument}) { id } }`);

const limits: [field: string, last: number, call: (size: number) => Promise<Data>][] = [
  ["inputs[0].name", 1024, (size) => create({ name: "😀".repeat(size) })],
  ["inputs[0].priority", 32_767, (size) => create({ priority: size })],
  ["inputs[0].priority", 32_768, (size) => create({ priority: -size })],
  ["inputs[0].payload", MiB, (size) => create({ payload: "é".repeat(1000) + "x".repeat(size - 2002) })],
  ["inputs[0].payload", 100, (size) => create({ payload: nested(size) })],
  ["inputs", 10_000, (size) => replicas.a.create(newQueue(), inputs(size))],
  ["queue", 128, (size) => createWith(`queue: "${"q".repeat(size)}"`)],
  ["requestId", 255, (size) => createWith(`requestId: "${"r".repeat(size)}"`)],
  ["waitMs", 300_000, (size) => createWith(`waitMs: ${size}`)],
  ["limit", 10_000, (size) => replicas.a.drain("default", size)],
  ["first", 10_000, (size) => replicas.a.call(`{ tickets(first: ${size}) { nodes { id } } }`)],
];

test.each(limits)("%s may reach %i and no further", async (field, last, call) => {
  await call(last);
  await expect(call(last + 1)).rejects.toMatchObject(refusal(`${field} `));
  await expect(call(last + 1)).rejects.toMatchObject(refusal(String(last)));
});

test.each([
  ["input.name", 'mutation { createTicket(input: { name: "" }) { id } }'],
  ["input.name", 'mutation { createTicket(input: { name: "a\\u0000" }) { id } }'],
  ["requestId", 'mutation { drainTickets(requestId: "\\u0000") { id } }'],
  ["queue", 'mutation { drainTickets(queue: "a b") { id } }'],
  ["limit", "mutation { drainTickets(limit: 0) { id } }"],
  ["waitMs", "mutation { drainTickets(waitMs: -1) { id } }"],
  ["limit", "mutation ($none: Int = null) { drainTickets(limit: $none) { id } }"],
  ["queue", '{ tickets(queue: "\\u0000") { nodes { id } } }'],
  ["after", '{ tickets(after: "nonsense") { nodes { id } } }'],
  ["first", "{ tickets(first: -1) { nodes { id } } }"],
  ["name", '{ queue(name: "\\u0000") { id } }'],
  ["queue", '{ eventCursor(queue: "") }'],
  ["nope", "{ nope }"],
])("the refusal names %s in %s, interpreted and compiled", async (field, query) => {
  for (let run = 0; run < 3; run++)
    await expect(replicas.a.call(query)).rejects.toMatchObject(refusal(field));
});

test.each([
  ["name", { input: { name: 1 } }],
  ["name", { input: {} }],
  ["priority", { input: { name: "x", priority: 2 ** 31 } }],
  ["priority", { input: { name: "x", priority: 1.5 } }],
  ["priority", { input: { name: "x", priority: "1" } }],
  ["priority", { input: { name: "x", priority: null } }],
  ["input.runAt", { input: { name: "x", runAt: "tomorrow" } }],
  ["RFC 3339", { input: { name: "x", runAt: "2030-01-31 09:00" } }],
  ["colour", { input: { name: "x", colour: "red" } }],
  ["input", { input: "x" }],
  ["input", { input: null }],
  ["input", {}],
])("the refusal names %s in the variables %j, interpreted and compiled", async (field, variables) => {
  const query = `mutation ${newQueue()}($input: TicketInput!) { createTicket(input: $input) { id } }`;
  for (let run = 0; run < 3; run++)
    await expect(replicas.a.call(query, variables)).rejects.toMatchObject(refusal(field));
});

test("a bad call stores nothing, and the calls beside it succeed", async () => {
  const { a } = replicas;
  const queue = newQueue();
  await times(20, (index) =>
    index % 4
      ? a.create(queue, [{ name: "good" }])
      : expect(a.create(queue, [{ name: "lost" }, { name: "\ud800" }])).rejects.toMatchObject(
          refusal("inputs[1].name"),
        ),
  );
  expect(names(await a.list(queue))).toEqual(Array(15).fill("good"));
});

test("queries are capped in depth, aliases and cost, and introspection fits", async () => {
  const { call } = replicas.a;
  const aliases = (count: number) => `{ ${inputs(count).map(({ name }) => `${name}: __typename`)} }`;
  const deep = (depth: number) =>
    `{ __type(name: "Ticket") { ${"ofType { ".repeat(depth - 2)} name ${"}".repeat(depth)}`;
  const costly = (cost: number) => `{ queues { ${"id ".repeat(cost - 10)} } }`;
  for (const query of [aliases(100), deep(20), costly(200), getIntrospectionQuery()]) await call(query);
  await expect(call(aliases(101))).rejects.toMatchObject(refusal("aliases"));
  await expect(call(deep(21))).rejects.toMatchObject(refusal("depth"));
  await expect(call(costly(2001))).rejects.toMatchObject(refusal("cost"));
  await expect(call(deep(20_000))).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
  await expect(call("{ ...f } fragment f on Query { ...f }")).rejects.toMatchObject(refusal("itself"));
});

test("a body may reach 16 MiB, and gets 413 past it", async () => {
  const status = async (bytes: number) =>
    (await replicas.a.post('{"query":"{__typename}"}'.padEnd(bytes))).status;
  expect(await status(16 * MiB)).toBe(200);
  expect(await status(16 * MiB + 1)).toBe(413);
});

describeOnPostgres("an internal error", () => {
  test("is masked on both transports, and fails only the call that met it", async () => {
    const { a, sql } = replicas;
    await sql("alter table ticketq.tickets add constraint secret check (name <> 'cursed')");
    const queue = newQueue();
    const masked = { code: "INTERNAL_SERVER_ERROR", message: expect.not.stringMatching(/secret|ticketq/) };
    for (const { call } of [a, a.socket()]) {
      const send = (name: string) =>
        call(`mutation { createTicket(queue: "${queue}", input: { name: "${name}" }) { id } }`);
      await times(12, (index) =>
        index % 4 ? send("good") : expect(send("cursed")).rejects.toMatchObject(masked),
      );
    }
    expect(await a.counts(queue)).toMatchObject({ waiting: 18 });
  });
});
