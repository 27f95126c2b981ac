import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { configure, queueWith } from "../support/policies.ts";
import { idsOf, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { flowsOn } from "../support/workflows.ts";

const replicas = useReplicas();
const both = () => [flowsOn(replicas.a), flowsOn(replicas.b)];

test("children take their parent's priority and group, and wake it when the last has finished", async () => {
  const [a, b] = both();
  const { queue, id, lease } = await a.parent({ priority: 4, group: "acme" });
  const other = newQueue();
  const inputs = [
    { name: "one", tags: ["x"], metadata: { nul: "\0" } },
    { name: "two", priority: 7, group: "own" },
  ];
  const expected = [
    { priority: 4, group: "acme", metadata: { nul: "\0" }, parent: { id } },
    { priority: 7, group: "own", metadata: null, parent: { id } },
  ];
  const fields = "priority group metadata parent { id }";
  expect(await a.children(lease, "pages", other, inputs, fields)).toEqual(expected);
  expect(await replicas.b.list(other, "WAITING", fields)).toEqual(expected);
  await a.children(lease, "more", queue, [{ name: "three" }]);
  expect(await a.suspend([{ lease, forChildren: true }])).toEqual([{ outcome: "OK", state: "BLOCKED" }]);

  await b.finishNext(queue, 3);
  await b.finishNext(other, 1);
  expect(await a.ticket(id, "state childCounts { waiting completed }")).toEqual({
    state: "BLOCKED",
    childCounts: { waiting: 1, completed: 2 },
  });
  await b.failNext(other);

  const [again] = await a.claim(queue, { waitMs: 5000 });
  expect(again.ticket).toMatchObject({ id, attempt: 1 });
  expect(
    await replicas.a.call(
      `{ leasedTicket(lease: "${again.lease}") { all: children { nodes { result } } more: children(step: "more") { nodes { name } } failed: children(state: FAILED) { totalCount nodes { name } } } }`,
    ),
  ).toEqual({
    all: { nodes: [{ result: 1 }, { result: null }, { result: 3 }] },
    more: { nodes: [{ name: "three" }] },
    failed: { totalCount: 1, nodes: [{ name: "two" }] },
  });
  expect(await replicas.a.call(`{ leasedTicket(lease: "${lease}") { id } }`)).toBeNull();
});

test("a step makes its children once, in any attempt, even if they have been purged", async () => {
  const [a, b] = both();
  const { queue, id, lease } = await a.parent();
  const other = newQueue();
  const [first, twin] = await Promise.all(
    [a, b].map((each) => each.children(lease, "split", other, numbered(2))),
  );
  expect(twin).toEqual(first);
  expect(await a.children(lease, "none", other, [])).toEqual([]);
  await a.fail([{ lease, message: "no", retryInMs: 0 }]);
  await expect(a.children(lease, "late", other, numbered(1))).rejects.toThrow(
    "parent.lease is no longer current",
  );

  const next = await b.take(queue);
  expect(await b.children(next, "split", other, numbered(5))).toEqual(first);
  expect(await b.children(next, "none", other, numbered(5))).toEqual([]);
  expect(await b.ticket(id, "steps { name value }")).toEqual({
    steps: [
      { name: "split", value: idsOf(first) },
      { name: "none", value: [] },
    ],
  });
  await b.purgeOne(first[0].id);
  await expect(b.children(next, "split", other, numbered(2))).rejects.toMatchObject({ code: "CONFLICT" });
  expect((await replicas.a.counts(other)).waiting).toBe(1);
});

/** A parent, a claimed child and a completed one in another queue, and a grandchild under each. */
async function family() {
  const [a] = both();
  const parent = await a.parent();
  const [middle, bottom] = [newQueue(), newQueue()];
  const [running, done] = idsOf(await a.children(parent.lease, "s", middle, numbered(2)));
  const leases = [await a.take(middle), await a.take(middle)];
  const grandchildren = [];
  for (const lease of leases) grandchildren.push(...idsOf(await a.children(lease, "s", bottom, numbered(1))));
  await a.complete([{ lease: leases[1] }]);
  return { parent, lease: leases[0], ids: [running, done, ...grandchildren] };
}

test.each(["cancelOne", "purgeOne"] as const)(
  "%s of a parent has cancelled its unfinished descendants when it answers",
  async (how) => {
    const [a, b] = both();
    const { parent, lease, ids } = await family();
    await a[how](parent.id);
    expect(await b.states(...ids)).toEqual([
      "CANCELLED PARENT",
      "COMPLETED",
      "CANCELLED PARENT",
      "CANCELLED PARENT",
    ]);
    expect(await b.complete([{ lease }])).toMatchObject([{ outcome: "LEASE_LOST" }]);
  },
);

test("requeueing a parent revives its descendants before it runs", async () => {
  const [a, b] = both();
  const { parent, ids } = await family();
  await a.cancelOne(parent.id);
  const claiming = replicas.b.call(
    `mutation { claimTickets(queue: "${parent.queue}", waitMs: 5000) { ticket { childCounts { cancelled } } } }`,
  );
  await a.requeueOne(parent.id);
  expect(await claiming).toEqual([{ ticket: { childCounts: { cancelled: 0 } } }]);
  await expect.poll(() => b.states(...ids)).toEqual(["WAITING", "COMPLETED", "WAITING", "WAITING"]);
});

test("revived children wait for each other again, also with runIfFailed", async () => {
  const [a] = both();
  const { id, lease } = await a.parent();
  const inputs = [{}, { dependsOnInputs: [0] }, { dependsOnInputs: [1], runIfFailed: true }].map((input) => ({
    name: "x",
    ...input,
  }));
  const ids = idsOf(await a.children(lease, "s", newQueue(), inputs));
  await a.cancelOne(id);
  await a.requeueOne(id);
  expect(await a.states(...ids)).toEqual(["WAITING", "BLOCKED", "BLOCKED"]);
});

test("a parent that becomes a dead letter leaves its children running", async () => {
  const [a] = both();
  const { lease } = await a.parent();
  const queue = newQueue();
  await a.children(lease, "s", queue, numbered(1));
  await a.fail([{ lease, message: "no", retry: false }]);
  expect(await a.claim(queue)).toHaveLength(1);
});

test("a parent that becomes more urgent takes its descendants along", async () => {
  const [a, b] = both();
  const { parent, ids } = await family();
  await a.reprioritize(parent.queue, -5, { where: { ids: [parent.id] } });
  const tickets = await Promise.all(ids.map((id) => b.ticket(id, "priority")));
  expect(tickets.map(({ priority }) => priority)).toEqual([-5, 0, -5, 0]);
});

test("a child is never refused for room, and a suspended ticket takes up none", async () => {
  const [a] = both();
  const queue = await queueWith(replicas.a, { maxSize: 2, groupMaxSize: 1 }, [
    { name: "parent", group: "g" },
  ]);
  const lease = await a.take(queue);
  await a.children(lease, "s", queue, numbered(5));
  await expect(a.add(queue)).rejects.toMatchObject({ code: "QUEUE_FULL" });
  await a.suspend([{ lease, forSignal: "go" }]);
  await replicas.a.drain(queue);

  await a.add(queue, { group: "g" });
  await a.add(queue);
  await expect(a.add(queue)).rejects.toMatchObject({ code: "QUEUE_FULL" });
  await a.cancel(queue, { state: "BLOCKED" });
  await configure(replicas.a, queue, { maxSize: 9 });
  await expect(a.add(queue, { group: "g" })).rejects.toThrow('Group "g"');
});

test("a child may not depend on an ancestor, nor on anything that waits for one", async () => {
  const [a] = both();
  const { parent, lease, ids } = await family();
  const queue = newQueue();
  const waiter = await a.add(queue, { dependsOn: [parent.id] });
  const further = await a.add(queue, { dependsOn: [waiter] });

  for (const id of [ids[0], parent.id, waiter, further]) {
    await expect(
      a.children(lease, "new", queue, [{ name: "x" }, { name: "y", dependsOn: [ids[2], id] }]),
    ).rejects.toThrow("inputs[1].dependsOn[1] is an ancestor of this child, or waits for one");
  }
  expect(await a.children(lease, "new", queue, [{ name: "x", dependsOn: [ids[2]] }], "state")).toEqual([
    { state: "BLOCKED" },
  ]);
});

test("a child may not stand behind a ticket that waits for it in a strict group", async () => {
  const [a] = both();
  const queues = [];
  for (const _ of [1, 2])
    queues.push(await queueWith(replicas.a, { strictGroups: true }, numbered(1, { group: "g" })));
  const leases = [await a.take(queues[0]), await a.take(queues[1])];
  const refusal = "inputs[0].group would put this child behind a ticket that waits for it";

  await expect(a.children(leases[0], "s", queues[0], numbered(1))).rejects.toThrow(refusal);
  await a.children(leases[0], "s", queues[1], numbered(1));
  await expect(a.children(leases[1], "s", queues[0], numbered(1))).rejects.toThrow(refusal);
  expect(await a.children(leases[1], "s", queues[0], numbered(1, { group: "other" }))).toHaveLength(1);
});

test("a parent may have 100,000 children, and no more", async () => {
  const [a] = both();
  const { id, lease } = await a.parent();
  const queue = newQueue();
  for (let step = 0; step < 10; step++) await a.children(lease, `${step}`, queue, numbered(10_000));
  await expect(a.children(lease, "last", queue, numbered(1))).rejects.toThrow("over 100000 children");
  expect(await a.ticket(id, "childCounts { waiting }")).toEqual({ childCounts: { waiting: 100_000 } });
});

test("a held key, or the name of a saved step, is a conflict", async () => {
  const [a] = both();
  const { queue, id, lease } = await a.parent({ key: "k" });
  await a.save([{ lease, name: "taken", value: 1 }]);
  await expect(a.children(lease, "taken", queue, numbered(1))).rejects.toThrow(
    "parent.step is the name of a step",
  );
  await expect(a.children(lease, "s", queue, [{ name: "job", key: "k" }])).rejects.toMatchObject({
    code: "CONFLICT",
  });
  expect(await a.ticket(id, "steps { name } children { totalCount }")).toEqual({
    steps: [{ name: "taken" }],
    children: { totalCount: 0 },
  });
});
