import { expect } from "vitest";
import { type Api, type Data, names } from "./api.ts";
import { workOn } from "./leases.ts";
import { configure } from "./policies.ts";
import { flowsOn } from "./workflows.ts";

const queue = "stock";
const payload = { text: 'a"\\,(\0\u{1F3AB}', n: 0.1 };

/** Stores a little of everything. Gives what a user would have kept. */
export async function stock(api: Api) {
  const worker = workOn(api);
  await configure(api, queue, {
    ordering: "AGING",
    maxSize: 100,
    retentionSeconds: 2 ** 31 - 1,
    bands: [{ name: "all", maxPriority: 0, weight: 1 }],
  });
  const cursor = await api.cursor(queue);
  const inputs = ["completed", "failed", "claimed", "second", "first"].map((name, n) => ({
    name,
    priority: n === 3 ? 9 : n,
    payload,
    key: name,
    group: "g",
  }));
  const ids = (await api.create(queue, [...inputs, { name: "later", runAt: "2999-01-01T00:00:00Z" }])).map(
    ({ id }: Data) => id,
  );
  const [completed, failed, claimed] = await worker.claim(queue, { limit: 3, leaseMs: 2 ** 31 - 1 });
  await worker.complete([{ lease: completed.lease, result: payload }]);
  await worker.fail([{ lease: failed.lease, message: "no", retry: false }]);
  await api.call('mutation { putCacheEntry(key: "k", value: 1) { version } }');
  await api.call(
    'mutation { putSchedule(name: "s", cron: "0 0 29 2 *", queue: "leap", ticket: { name: "t" }) { name } }',
  );
  const { secret } = await api.call('mutation { createApiKey(name: "k", roles: [ADMIN]) { secret } }');
  return { cursor, ids, lease: claimed.lease, secret };
}

/** Checks that all of it is there, and that the queue goes on working. Call it with the stock's own key. */
export async function expectStock(
  api: Api,
  { cursor, ids, lease }: Awaited<ReturnType<typeof stock>>,
): Promise<void> {
  const worker = workOn(api);
  expect(await api.counts(queue)).toMatchObject({ scheduled: 1, completed: 1, failed: 1 });
  expect(await worker.ticket(ids[0], "payload result band")).toEqual({
    payload,
    result: payload,
    band: "all",
  });
  expect(await worker.ticket(ids[1], "failures { message }")).toEqual({ failures: [{ message: "no" }] });
  expect(await api.call('{ cacheEntry(key: "k") { value } }')).toEqual({ value: 1 });
  expect(await api.call("{ schedules { name } }")).toEqual([{ name: "s" }]);
  const events = api
    .socket()
    .subscribe(
      `subscription { ticketEvents(queue: "${queue}", after: "${cursor}", kinds: CREATED) { ticketId } }`,
    );

  // An old enough copy finds the lease lapsed.
  const [{ outcome }] = await worker.complete([{ lease }]);
  if (outcome !== "OK") await worker.cancel(queue, { where: { ids: [ids[2]] } });
  await expect(api.create(queue, [{ name: "other", key: "first" }])).rejects.toMatchObject({
    code: "CONFLICT",
  });
  const [{ id }] = await api.create(queue, [{ name: "new", priority: 10 }]);
  expect(names(await api.drain(queue))).toEqual(["first", "second", "new"]);
  await expect.poll(() => events.values.map(({ ticketId }) => ticketId)).toEqual([...ids, id]);
}

/** Stores a little of what release 0.2 added. */
export async function stockOfSecondRelease(api: Api): Promise<{ parent: string }> {
  const flows = flowsOn(api);
  await configure(api, "flows", { ordering: "FAIR", strictGroups: true, retentionSeconds: 2 ** 31 - 1 });
  await api.call('mutation { configureGroup(queue: "flows", group: "g", settings: { weight: 3 }) { name } }');
  const parent = await flows.add("flows", { group: "g", tags: ["t"], metadata: payload, timeoutMs: 60_000 });
  await flows.add("flows", { name: "after", dependsOn: [parent], expiresAt: "2999-01-01T00:00:00Z" });
  const lease = await flows.take("flows");
  await flows.extend([{ lease, log: ["a line"] }]);
  await flows.save([{ lease, name: "step", value: payload }]);
  await flows.children(lease, "children", "flows", [{ name: "child", group: "other" }]);
  await flows.signal(parent, "go", 1);
  await flows.suspend([{ lease, forChildren: true }]);
  return { parent };
}

export async function expectStockOfSecondRelease(api: Api, { parent }: { parent: string }): Promise<void> {
  const flows = flowsOn(api);
  const fields = "state tags metadata timeoutMs logs { message } signals { value } steps { value }";
  expect(await flows.ticket(parent, fields)).toMatchObject({
    state: "BLOCKED",
    tags: ["t"],
    metadata: payload,
    timeoutMs: 60_000,
    logs: [{ message: "a line" }],
    signals: [{ value: 1 }],
    steps: expect.arrayContaining([{ value: payload }]),
  });
  expect(await api.call('{ queue(name: "flows") { group(name: "g") { weight } } }')).toEqual({
    group: { weight: 3 },
  });
  for (const name of ["child", "job", "after"])
    expect(names(await api.drain("flows", 1, 5000))).toEqual([name]);
}
