import { readFileSync } from "node:fs";
import { buildSchema, type GraphQLObjectType, getNamedType, isObjectType } from "graphql";
import { describe, expect, test } from "vitest";
import { type Data, names } from "../support/api.ts";
import { first, overSse, withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { grouped, queueWith } from "../support/policies.ts";
import { hourMs, states } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas({ adminKey: "owner" });

const tenant = (...groups: string[]) =>
  withKey(replicas.a, { roles: ["PRODUCER", "VIEWER"], groups }, replicas.b.url);
const reasonOf = (result: Data) => result.errors?.[0].extensions.reason;

/** A selection for each way down from a type to a field that has no fields. It goes through no type twice. */
function leavesOf(type: GraphQLObjectType, above: string[] = []): string[] {
  return Object.values(type.getFields()).flatMap((field) => {
    const inner = getNamedType(field.type);
    const name = field.name === "group" && field.args.length > 0 ? 'group(name: "a")' : field.name;
    if (!isObjectType(inner)) return [name];
    return above.includes(inner.name)
      ? []
      : leavesOf(inner, [...above, type.name]).map((leaf) => `${name} { ${leaf} }`);
  });
}

test("no field that a tenant can reach changes with what other tenants have, but for its place in line", async () => {
  const schema = buildSchema(readFileSync("schema.graphql", "utf8"));
  const { a } = replicas;
  const queue = await queueWith(a, { ordering: "FAIR", strictGroups: true }, grouped("a1 a2"));
  await workOn(a).fail([{ lease: (await workOn(a).claim(queue))[0].lease, message: "no", retry: false }]);
  const [{ id }] = await a.list(queue);
  const caller = await withKey(
    a,
    { roles: ["PRODUCER", "VIEWER"], groups: ["a"], queues: [queue] },
    replicas.b.url,
  );
  const roots = {
    queue: `(name: "${queue}")`,
    queues: "",
    tickets: `(queue: "${queue}")`,
    searchTickets: "(where: {})",
    ticket: `(id: "${id}")`,
    viewer: "",
  };
  const queries = Object.entries(roots).flatMap(([root, args]) =>
    leavesOf(getNamedType(schema.getQueryType()!.getFields()[root].type) as GraphQLObjectType).map(
      (leaf) => `{ ${root}${args} { ${leaf} } }`,
    ),
  );
  async function look() {
    const results = new Map<string, Data>();
    for (const query of queries) results.set(query, await caller.result(query));
    return results;
  }

  const before = await look();
  await a.create(queue, [
    ...grouped("b1 b2 b3 c1 d1", { priority: -1 }),
    ...grouped("e1", { delayMs: hourMs }),
    { name: "none" },
  ]);
  await workOn(a).complete([{ lease: (await workOn(a).claim(queue, { limit: 2 }))[0].lease }]);
  const after = await look();

  const told = ({ data, errors }: Data) => JSON.stringify([data, errors?.[0].message]);
  const lastName = (query: string) => query.match(/(\w+)[ }]*$/)![1];
  const changed = queries.filter((query) => told(before.get(query)) !== told(after.get(query)));
  // The group's own oldest wait grows with time.
  expect(new Set(changed.map(lastName))).toEqual(
    new Set(["position", "ticketsAhead", "estimatedWaitMs", "oldestWaitMs"]),
  );
  const refused = queries.filter((query) => after.get(query).errors);
  expect(new Set(refused.map((query) => reasonOf(after.get(query))))).toEqual(new Set(["GROUP_NOT_ALLOWED"]));
  expect(new Set(refused.map((query) => query.match(/^{ queues?[^{]*{ (\w+)/)?.[1]))).toEqual(
    new Set([
      "bands",
      "counts",
      "failureGroups",
      "groups",
      "history",
      "oldestWaitMs",
      "settings",
      "topGroups",
      "workers",
    ]),
  );
});

describe.each(["PRIORITY", "FAIR"])("under %s", (ordering) => {
  test.each([
    [["a"], "a1 a2"],
    [["a", "c"], ordering === "FAIR" ? "a1 c1 a2" : "a1 a2 c1"],
  ])("a key for %j lists only its own tickets", async (groups, own) => {
    const caller = await tenant(...groups);
    const queue = await queueWith(replicas.a, { ordering }, [...grouped("b1 a1 a2 c1 b2"), { name: "none" }]);
    expect(names(await caller.list(queue)).join(" ")).toBe(own);
    const all = (await replicas.a.list(queue)).map(({ id }: Data) => id);
    const filtered = async (where: object) =>
      names(
        (
          await caller.call(
            `query ($where: TicketFilter) { tickets(queue: "${queue}", where: $where) { nodes { name } } }`,
            { where },
          )
        ).nodes,
      ).join(" ");
    expect([
      await filtered({ ids: all }),
      await filtered({ group: "b" }),
      await filtered({ name: "b1" }),
    ]).toEqual([own, "", ""]);

    await replicas.a.create(queue, grouped("b3", { delayMs: hourMs }));
    await replicas.a.drain(queue, 3);
    await workOn(replicas.a).claim(queue, { limit: 3 });
    const listed = (await Promise.all(states.map((state) => caller.list(queue, state)))).flat();
    expect(names(listed).sort()).toEqual(own.split(" ").sort());
  });
});

test.each([
  ["another group", "b"],
  ["no group", undefined],
])("a ticket of %s is the same as an unknown one", async (_, group) => {
  const caller = await tenant("a");
  const queue = await queueWith(replicas.a, {}, [{ name: "t", group }]);
  const [{ id }] = await replicas.a.list(queue);
  const unknown = id.replace(/^\w{8}/, "00000000");
  for (const operation of [
    '{ ticket(id: "ID", waitMs: 60000) { id } }',
    'subscription { ticketUpdates(id: "ID") { id } }',
    `mutation { cancelTickets(queue: "${queue}", where: { ids: ["ID"] }) { count skipped { reason state } } }`,
  ])
    expect(await first(overSse(caller, operation.replace("ID", id)))).toEqual(
      await first(overSse(caller, operation.replace("ID", unknown))),
    );
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1 });
});

test("a tenant creates, watches and cancels its own ticket", async () => {
  const caller = await tenant("a");
  const [{ id }] = await caller.create("own", grouped("a1"));
  const updates = caller.socket().subscribe(`subscription { ticketUpdates(id: "${id}") { state } }`);
  await expect.poll(() => updates.values).toEqual([{ state: "WAITING" }]);
  expect(await workOn(caller).cancel("own", { where: { ids: [id] } })).toMatchObject({ count: 1 });
  await expect.poll(() => updates.values.at(-1)).toEqual({ state: "CANCELLED" });
  expect(await caller.call("{ viewer { groups } }")).toEqual({ groups: ["a"] });
  expect(reasonOf(await caller.result('{ queue(name: "own") { group(name: "b") { waiting } } }'))).toBe(
    "GROUP_NOT_ALLOWED",
  );
});

test.each([
  [{ group: "b" }, "GROUP_NOT_ALLOWED", "group"],
  [{}, "GROUP_NOT_ALLOWED", "group"],
  [{ group: "a", priority: -1 }, "PRIORITY_NOT_ALLOWED", "priority"],
])("a create with %j is refused whole", async (input, reason, field) => {
  const queue = await queueWith(replicas.a, {});
  const { errors } = await (await tenant("a")).result(
    `mutation ($inputs: [TicketInput!]!) { createTickets(queue: "${queue}", inputs: $inputs) { id } }`,
    {
      inputs: [...grouped("a1"), { name: "t", ...input }],
    },
  );
  expect(errors[0].extensions).toEqual({
    code: "FORBIDDEN",
    reason,
    path: ["inputs", 1, field],
    applied: false,
  });
  expect(await replicas.a.list(queue)).toEqual([]);
});

test("another group's ticket key is a bare conflict, which leaves that ticket as it is", async () => {
  const held = { name: "t", key: "k", priority: 5, payload: 1 };
  const queue = await queueWith(replicas.a, {}, [{ ...held, group: "secret", delayMs: hourMs }]);
  await expect(
    (await tenant("a")).create(queue, [{ ...held, group: "a", priority: 0 }]),
  ).rejects.toMatchObject({
    code: "CONFLICT",
    message: expect.not.stringContaining("secret"),
  });
  expect(await replicas.a.list(queue, "SCHEDULED", "priority")).toEqual([{ priority: 5 }]);
});

test("a full queue does not tell a tenant how much the others have", async () => {
  const queue = await queueWith(replicas.a, { maxSize: 90 }, inputs(87));
  await expect((await tenant("a")).create(queue, grouped("a1 a2 a3 a4"))).rejects.toMatchObject({
    code: "QUEUE_FULL",
    message: expect.not.stringContaining("87"),
  });
});

test("metrics are refused", async () => {
  const { secret, url } = await tenant("a");
  expect(
    (await fetch(new URL("/metrics", url), { headers: { authorization: `Bearer ${secret}` } })).status,
  ).toBe(403);
});

test.each([
  ["groups contradicts the role WORKER", { roles: ["VIEWER", "WORKER"] }],
  ["groups contradicts the role ADMIN", { roles: ["ADMIN"] }],
  ["groups contradicts the role CACHE", { roles: ["CACHE"] }],
  ["groups must name a group", { groups: [] }],
  ["groups[1] must have 1 to 255 characters", { groups: ["a", ""] }],
])("a new key is refused: %s", async (message, key) => {
  await expect(withKey(replicas.a, { roles: ["VIEWER"], groups: ["a"], ...key })).rejects.toThrow(message);
});
