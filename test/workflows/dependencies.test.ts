import { expect, test } from "vitest";
import { type Data, names, newQueue } from "../support/api.ts";
import { queueWith, readQueue } from "../support/policies.ts";
import { createIn, eventsAfter, hourMs, idsOf, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { flowsOn } from "../support/workflows.ts";

const replicas = useReplicas();
const both = () => [flowsOn(replicas.a), flowsOn(replicas.b)];

test("a ticket waits for its dependencies in any queue, and then takes the place that its creation gave it", async () => {
  const [a, b] = both();
  const [queue, other] = [newQueue(), newQueue()];
  const [near, far] = [await a.add(queue), await a.add(other)];
  const cursor = await replicas.a.cursor(queue);
  const [last] = await replicas.a.create(queue, [{ name: "last", dependsOn: [far, near, far] }], "id state");
  expect(last.state).toBe("BLOCKED");

  await b.finishNext(queue, "near");
  await a.add(queue, { name: "newer" });
  expect(await a.states(last.id)).toEqual(["BLOCKED"]);
  await b.finishNext(other, "far");
  await a.reaches(last.id, "WAITING");

  expect(await replicas.a.drain(queue, 5, 0, "name dependencies { nodes { result } totalCount }")).toEqual([
    { name: "last", dependencies: { nodes: [{ result: "far" }, { result: "near" }], totalCount: 2 } },
    { name: "newer", dependencies: { nodes: [], totalCount: 0 } },
  ]);
  expect(await a.ticket(far, "dependents { nodes { id } }")).toEqual({
    dependents: { nodes: [{ id: last.id }] },
  });
  const events = eventsAfter(replicas.b, queue, cursor);
  await expect
    .poll(() => events.values.filter(({ ticketId }) => ticketId === last.id).map(({ kind }) => kind))
    .toEqual(["CREATED", "BLOCKED", "UNBLOCKED", "DRAINED"]);
});

test("the next link of a chain is claimed in the commit that completes the one before", async () => {
  const queue = newQueue();
  await replicas.a.create(queue, [{ name: "first" }, { name: "second", dependsOnInputs: [0] }]);
  const { claims } = await replicas.a.call(
    `mutation { exchangeTickets(queue: "${queue}", complete: [{ lease: "${await both()[0].take(queue)}" }]) { claims { ticket { name } } } }`,
  );
  expect(claims).toEqual([{ ticket: { name: "second" } }]);
});

test.each([
  ["SCHEDULED", "BLOCKED", "BLOCKED"],
  ["CLAIMED", "BLOCKED", "BLOCKED"],
  ["COMPLETED", "WAITING", "WAITING"],
  ["DRAINED", "WAITING", "WAITING"],
  ["FAILED", "CANCELLED", "WAITING"],
  ["CANCELLED", "CANCELLED", "WAITING"],
])("a new dependent of a %s ticket is %s, or %s with runIfFailed", async (state, strict, tolerant) => {
  const dependsOn = await createIn(replicas.a, newQueue(), state, numbered(1));
  const inputs = [
    { name: "strict", dependsOn },
    { name: "tolerant", dependsOn, runIfFailed: true },
  ];
  expect(await replicas.b.create(newQueue(), inputs, "state cancelReason")).toEqual([
    { state: strict, cancelReason: strict === "CANCELLED" ? "DEPENDENCY" : null },
    { state: tolerant, cancelReason: null },
  ]);
});

test.each(["fails", "is cancelled", "expires", "is purged", "is purged after it completed"])(
  "a dependency that %s cancels its dependents at any depth, except those with runIfFailed",
  async (how) => {
    const [a, b] = both();
    const [queue, other] = [newQueue(), newQueue()];
    const first = await a.add(queue, how === "expires" ? { ttlMs: 700 } : {});
    const second = await a.add(other, { dependsOn: [first, await a.add(newQueue())] });
    const third = await a.add(queue, { dependsOn: [second] });
    const cleanUp = await a.add(other, { dependsOn: [third], runIfFailed: true });

    if (how === "fails") await b.failNext(queue);
    if (how === "is cancelled") await b.cancelOne(first);
    if (how.endsWith("completed")) await b.finishNext(queue);
    if (how.startsWith("is purged")) await b.purgeOne(first);

    await expect
      .poll(() => a.states(second, third, cleanUp))
      .toEqual(["CANCELLED DEPENDENCY", "CANCELLED DEPENDENCY", "WAITING"]);
  },
);

test("requeueing the last dead letter revives what they cancelled, with its delay, but not what a caller cancelled", async () => {
  const [a, b] = both();
  const [queue, other] = [newQueue(), newQueue()];
  const [first, second] = [await a.add(queue), await a.add(queue)];
  const join = await a.add(other, { dependsOn: [first, second], delayMs: hourMs });
  const after = await a.add(queue, { dependsOn: [join] });
  const unwanted = await a.add(other, { dependsOn: [first] });
  await a.cancelOne(unwanted);
  await b.failNext(queue);
  await b.failNext(queue);
  await a.reaches(after, "CANCELLED DEPENDENCY");

  expect(
    await replicas.a.call(
      `mutation { requeueTickets(queue: "${other}", where: { ids: ["${join}"] }) { count skipped { reason } } }`,
    ),
  ).toEqual({ count: 0, skipped: [{ reason: "DEPENDENCY_FAILED" }] });
  await a.requeueOne(first);
  expect(await b.states(join)).toEqual(["CANCELLED DEPENDENCY"]);
  await a.requeueOne(second);
  expect(await b.states(join, after, unwanted)).toEqual(["BLOCKED", "BLOCKED", "CANCELLED REQUESTED"]);

  await b.finishNext(queue);
  await b.finishNext(queue);
  await a.reaches(join, "SCHEDULED");
});

test("a completed dependency that is requeued is waited for again", async () => {
  const [a] = both();
  const [queue, other] = [newQueue(), newQueue()];
  const [first, second] = [await a.add(queue), await a.add(other)];
  const join = await a.add(other, { dependsOn: [first, second] });
  await a.finishNext(queue);
  await a.requeueOne(first);
  await a.finishNext(other);
  expect(await a.states(join)).toEqual(["BLOCKED"]);
  await a.finishNext(queue);
  await a.reaches(join, "WAITING");
});

test("urgency flows back at any depth, from a create, a change of priority and a duplicate", async () => {
  const [a, b] = both();
  const [queue, other] = [newQueue(), newQueue()];
  const chain = await replicas.a.create(
    queue,
    [
      { name: "a", priority: 9 },
      { name: "b", priority: 8, dependsOnInputs: [0] },
      { name: "c", priority: 6, dependsOnInputs: [1] },
    ],
    "id priority",
  );
  expect(chain.map(({ priority }: Data) => priority)).toEqual([6, 6, 6]);
  const firstHas = (priority: number) =>
    expect.poll(() => b.ticket(chain[0].id, "priority")).toEqual({ priority });

  await a.add(other, { dependsOn: [chain[2].id], priority: 7 });
  const last = await a.add(other, { dependsOn: [chain[2].id], priority: 4, key: "last" });
  await firstHas(4);
  await a.reprioritize(other, 2, { where: { ids: [last] } });
  await firstHas(2);
  await a.add(other, { priority: 1, key: "last" });
  await firstHas(1);
});

test("a successor waits for its predecessor, even one that is blocked or suspended", async () => {
  const [a] = both();
  const { queue, id, lease } = await a.parent({ key: "k" });
  await a.suspend([{ lease, forSignal: "go" }]);
  const successor = await a.add(queue, { key: "k", onDuplicate: "REPLACE" });
  await a.signal(id, "go");
  expect(await a.states(id, successor)).toEqual(["WAITING", "BLOCKED"]);
  await a.finishNext(queue);
  expect(await a.states(successor)).toEqual(["WAITING"]);
});

test("a repeated call answers with the first one's tickets, and other dependencies are a conflict", async () => {
  const queue = newQueue();
  const ids = idsOf(await replicas.a.create(queue, numbered(2)));
  const create = (id: string) =>
    replicas.a.call(
      `mutation { createTicket(queue: "${queue}", requestId: "r", input: { name: "x", dependsOn: ["${id}"] }) { id state } }`,
    );
  expect(await create(ids[0])).toEqual(await create(ids[0]));
  await expect(create(ids[1])).rejects.toMatchObject({ code: "CONFLICT" });
});

const unknown = "00000000-0000-8000-8000-00000000ffff";

test.each<[string, string, (id: string) => object[]]>([
  [
    "inputs[1].dependsOn[1] is not the id of any ticket",
    "NOT_FOUND",
    (id) => [{}, { dependsOn: [id, unknown] }],
  ],
  [
    "inputs[0].dependsOn[0] is not the id of any ticket",
    "NOT_FOUND",
    (id) => [{ dependsOn: [`00000000-0000${id.slice(13)}`] }],
  ],
  ["inputs[0].dependsOn[0] must be a UUID", "BAD_USER_INPUT", () => [{ dependsOn: ["7"] }]],
  [
    "inputs[0].dependsOnInputs[0] must be the index of an earlier",
    "BAD_USER_INPUT",
    () => [{ dependsOnInputs: [1] }, {}],
  ],
  [
    "inputs[1].dependsOnInputs[1] must be the index of an earlier",
    "BAD_USER_INPUT",
    () => [{}, { dependsOnInputs: [0, 1] }],
  ],
  [
    "inputs[1].dependsOnInputs[0] must be the index of an earlier",
    "BAD_USER_INPUT",
    () => [{}, { dependsOnInputs: [-1] }],
  ],
  ["over 10000 dependencies", "BAD_USER_INPUT", (id) => [{ dependsOn: Array(10_001).fill(id) }]],
  [
    "at most 100000 dependencies in all",
    "BAD_USER_INPUT",
    (id) => Array(11).fill({ dependsOn: Array(10_000).fill(id) }),
  ],
  ["inputs[0].key belongs to an unfinished ticket", "CONFLICT", (id) => [{ key: "held", dependsOn: [id] }]],
  [
    "inputs[0].key belongs to an unfinished ticket",
    "CONFLICT",
    (id) => [{ key: "held", onDuplicate: "REPLACE", dependsOn: [id] }],
  ],
  [
    "inputs[1].key belongs to an unfinished ticket",
    "CONFLICT",
    () => [{ key: "new" }, { key: "new", dependsOnInputs: [0] }],
  ],
])("a bad graph stores nothing: %s", async (message, code, inputsFor) => {
  const [a] = both();
  const { queue, id } = await a.parent({ key: "held", priority: 5 });
  const inputs = inputsFor(id).map((input) => ({ name: "job", ...input }));

  await expect(replicas.b.create(queue, inputs)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
  expect((await readQueue(replicas.a, queue, "counts { blocked waiting }")).counts).toEqual({
    blocked: 0,
    waiting: 0,
  });
  expect(await a.ticket(id, "priority dependents { totalCount }")).toEqual({
    priority: 5,
    dependents: { totalCount: 0 },
  });
});

test("a ticket may have 10,000 dependencies, which come in pages", async () => {
  const [a] = both();
  const queue = newQueue();
  const dependsOn = idsOf(await replicas.a.create(queue, numbered(10_000))).reverse();
  const id = await a.add(newQueue(), { dependsOn });
  await replicas.a.drain(queue, 9999);
  const { dependencies: page } = await a.ticket(
    id,
    "dependencies(first: 9998) { pageInfo { hasNextPage endCursor } }",
  );
  const { dependencies: rest } = await a.ticket(
    id,
    `dependencies(after: "${page.pageInfo.endCursor}") { nodes { name } pageInfo { hasNextPage } }`,
  );
  expect([page.pageInfo.hasNextPage, names(rest.nodes), rest.pageInfo.hasNextPage]).toEqual([
    true,
    ["t1", "t0"],
    false,
  ]);
  expect(await a.states(id)).toEqual(["BLOCKED"]);
  await replicas.a.drain(queue);
  await a.reaches(id, "WAITING");
});

test("a blocked ticket takes up room", async () => {
  const [a] = both();
  const queue = await queueWith(replicas.a, { maxSize: 1 });
  const dependsOn = [await a.add(newQueue())];
  await a.add(queue, { dependsOn });
  await expect(a.add(queue, { dependsOn })).rejects.toMatchObject({ code: "QUEUE_FULL" });
});
