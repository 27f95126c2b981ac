import { getIntrospectionQuery } from "graphql";
import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs, times } from "../support/tickets.ts";

const replicas = useReplicas({ logLevel: "silent" });
const refusal = (text: string) => ({ code: "BAD_USER_INPUT", message: expect.stringContaining(text) });

test.each([
  ["input.name", 'mutation { createTicket(input: { name: "" }) { id } }'],
  ["input.name", 'mutation { createTicket(input: { name: "a\\u0000" }) { id } }'],
  ["input.key", 'mutation { createTicket(input: { name: "a", key: "\\u0000" }) { id } }'],
  ["input.group", 'mutation { createTicket(input: { name: "a", group: "\\u0000" }) { id } }'],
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
  ["name", { input: { name: null } }],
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

test.each([
  ["name", "\ud800"],
  ["name", "\0"],
  ["key", "\0"],
])("a call with the %s %j stores nothing, and the calls beside it succeed", async (field, text) => {
  const { a } = replicas;
  const queue = newQueue();
  await times(20, (index) =>
    index % 4
      ? a.create(queue, [{ name: "good" }])
      : expect(a.create(queue, [{ name: "lost" }, { name: "bad", [field]: text }])).rejects.toMatchObject(
          refusal(`inputs[1].${field}`),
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

test("a null where a default would do is refused, interpreted and compiled", async () => {
  const query =
    'mutation ($p: Int) { putSchedule(name: "s", cron: "@daily", ticket: { name: "x", priority: $p }) { name } }';
  for (let run = 0; run < 3; run++)
    await expect(replicas.a.call(query, { p: null })).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
});
