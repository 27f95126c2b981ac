import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { withKey } from "../support/keys.ts";
import { eventsAfter, idsOf, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { flowsOn } from "../support/workflows.ts";

const replicas = useReplicas({ adminKey: "an-admin-key-that-is-long-enough-to-use" });
const keyFor = (key: object) => withKey(replicas.a, key);

test("a worker creates the children of its own tickets, in the queues that its key covers", async () => {
  const { queue, lease } = await flowsOn(replicas.a).parent();
  const other = newQueue();
  const create = async (key: object) => flowsOn(await keyFor(key)).children(lease, "s", other, numbered(1));

  await expect(create({ roles: ["PRODUCER"] })).rejects.toThrow(
    "createTickets with a parent needs the role WORKER",
  );
  for (const queues of [[queue], [other]])
    await expect(create({ roles: ["WORKER"], queues })).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect(await create({ roles: ["WORKER"], queues: [queue, other] })).toHaveLength(1);
  await expect(flowsOn(await keyFor({ roles: ["WORKER"] })).add(other)).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
});

test("a dependency in a queue or group that the key lacks is refused by name", async () => {
  const [queue, other] = [newQueue(), newQueue()];
  const admin = flowsOn(replicas.a);
  const tenant = flowsOn(await keyFor({ roles: ["PRODUCER"], queues: [queue], groups: ["a"] }));
  const add = async (where: string, group?: string) =>
    tenant.add(queue, { group: "a", dependsOn: [await admin.add(where, { group })] });

  await expect(add(other, "a")).rejects.toThrow(
    "inputs[0].dependsOn[0] is in a queue that this key may not use",
  );
  for (const group of ["b", undefined])
    await expect(add(queue, group)).rejects.toThrow(
      "inputs[0].dependsOn[0] is not in one of this key's groups",
    );
  expect(await tenant.states(await add(queue, "a"))).toEqual(["BLOCKED"]);
  await expect(tenant.signal(await admin.add(queue, { group: "b" }), "go")).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
});

test("a worker reads the outcomes of its own ticket's dependencies in any queue, and nothing more of them", async () => {
  const admin = flowsOn(replicas.a);
  const [queue, other] = [newQueue(), newQueue()];
  await admin.add(queue, { dependsOn: [await admin.add(other, { payload: "secret" })] });
  await admin.finishNext(other, "result");
  const worker = await keyFor({ roles: ["WORKER"], queues: [queue] });
  const lease = await flowsOn(worker).take(queue);
  const read = (fields: string) =>
    worker.call(`{ leasedTicket(lease: "${lease}") { dependencies { ${fields} } } }`);

  expect(await read("nodes { result }")).toEqual({ dependencies: { nodes: [{ result: "result" }] } });
  for (const fields of [
    "nodes { payload }",
    "edges { a: node { ... on Ticket { steps { name } } } }",
    "nodes { dependents { totalCount } }",
  ])
    await expect(read(fields)).rejects.toMatchObject({ code: "FORBIDDEN" });
});

test("links lead a key only to tickets that it covers, also in events that other keys subscribe to", async () => {
  const admin = flowsOn(replicas.a);
  const { queue, id, lease } = await admin.parent({ group: "a" });
  const [near] = idsOf(await admin.children(lease, "near", queue, [{ name: "near", group: "b" }]));
  await admin.children(lease, "far", newQueue(), [{ name: "far" }]);
  const fields = "children { nodes { name } totalCount }";
  const seen = (...list: string[]) => ({
    children: { nodes: list.map((name) => ({ name })), totalCount: list.length },
  });

  expect(await flowsOn(await keyFor({ roles: ["VIEWER"], groups: ["a"] })).ticket(id, fields)).toEqual(
    seen("far"),
  );
  expect(
    await flowsOn(await keyFor({ roles: ["VIEWER"], groups: ["b"] })).ticket(near, "parent { id }"),
  ).toEqual({ parent: null });

  const viewer = await keyFor({ roles: ["VIEWER"], queues: [queue] });
  const cursor = await replicas.a.cursor(queue);
  const feeds = [replicas.a, viewer].map((api) => eventsAfter(api, queue, cursor, `ticket { ${fields} }`));
  await admin.release([lease]);
  await expect.poll(() => feeds[0].values.length + feeds[1].values.length).toBe(2);
  await admin.cancelOne(id);
  await expect
    .poll(() => feeds.map(({ values }) => values[1]?.ticket))
    .toEqual([seen("near", "far"), seen("near")]);
});

test("a WATCHER key sees the counts of children change, and no child", async () => {
  const admin = flowsOn(replicas.a);
  const { id, lease } = await admin.parent();
  const queue = newQueue();
  await admin.children(lease, "s", queue, numbered(3));
  await admin.suspend([{ lease, forChildren: true }]);
  const watcher = await withKey(replicas.a, { roles: ["WATCHER"] }, replicas.b.url);
  const seen = watcher
    .socket()
    .subscribe(`subscription { ticketUpdates(id: "${id}") { childCounts { waiting completed } } }`);

  for (const completed of [0, 1, 2]) {
    await expect
      .poll(() => seen.values.at(-1))
      .toEqual({ childCounts: { waiting: 3 - completed, completed } });
    await admin.finishNext(queue);
  }
  await expect(flowsOn(watcher).ticket(id, "children { totalCount }")).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
});
