import { setTimeout as sleep } from "node:timers/promises";
import * as bundled from "ticketq/client";
import { expect, onTestFinished, test } from "vitest";
import * as ticketq from "../../src/index.ts";
import { type Data, newQueue } from "../support/api.ts";
import { createFolder, describeOnPostgres } from "../support/databases.ts";
import { spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";

const { connect } = ticketq;
const replicas = useReplicas({ adminKey: "a-key-that-is-long-enough-for-an-admin" });

async function expectQuiet(options: ticketq.ConnectOptions): Promise<void> {
  const { code, stdout, stderr } = await spawnNode([
    "test/fixtures/quiet-program.ts",
    JSON.stringify(options),
  ]).exited;
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(JSON.parse(stdout)).toEqual({
    result: 2,
    http: [],
    listening: false,
    newListeners: [],
    sameFlags: true,
  });
}

test("a program on a database in memory is left as it was, and exits after the close", () =>
  expectQuiet({ memory: true }));

test("each database in memory starts empty, and a closed client refuses calls", async () => {
  await using first = await connect({ memory: true });
  await first.createTicket({ name: "n" });
  const second = await connect({ memory: true });
  expect(await second.queues()).toEqual([]);
  const waiting = expect(second.claimTickets({ waitMs: 60_000 })).rejects.toMatchObject({
    reason: "CLIENT_CLOSED",
  });
  await Promise.all([second.close(), second.close(), waiting]);
  await expect(second.queues()).rejects.toMatchObject({ reason: "CLIENT_CLOSED" });
});

test("a folder keeps its tickets, and is let go of even when the start fails", async () => {
  const { path: dataDir, drop } = await createFolder();
  onTestFinished(drop);
  await expect(connect({ dataDir, timeoutMs: 0 })).rejects.toThrow("timeoutMs");
  const first = await connect({ dataDir, databaseUrl: undefined });
  const { id } = await first.createTicket({ name: "kept" });
  await first.close();
  await using second = await connect({ dataDir });
  expect(await second.ticket(id)).toMatchObject({ name: "kept" });
});

test("values are copied on the way in and on the way out", async () => {
  await using client = await connect({ memory: true });
  const value = { list: [1] };
  const { id } = await client.createTicket({ name: "n", payload: value });
  const stored = await client.putCacheEntry("k", value);
  value.list.push(2);
  stored.value.list.push(3);
  const [one, other, entry]: Data[] = await Promise.all([
    client.ticket(id),
    client.ticket(id),
    client.cacheEntry("k"),
  ]);
  one.payload.list.push(4);
  entry.value.list.push(5);
  expect(other.payload).toStrictEqual({ list: [1] });
  expect((await client.cacheEntry("k"))?.value).toStrictEqual({ list: [1] });
});

test("a handler that blocks the embedded database for several leases runs once", async () => {
  await using client = await connect({ memory: true });
  const { id } = await client.createTicket({ name: "n" });
  client.work(
    "default",
    async () => {
      for (let round = 0; round < 3; round++) {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900);
        await sleep(30);
      }
    },
    { leaseMs: 300 },
  );
  expect(await client.ticket(id, { waitMs: 20_000 })).toMatchObject({ state: "COMPLETED", attempt: 1 });
});

test("errors are the same classes whether they come from ticketq or from ticketq/client", async () => {
  await using client = await connect({ memory: true });
  const { id } = await client.createTicket({ name: "n" });
  client.work("default", () => Promise.reject(new bundled.PermanentError("never")), { onFailure() {} });
  await expect(client.result(id)).rejects.toBeInstanceOf(bundled.NotCompletedError);
  expect(await client.ticket(id)).toMatchObject({ attempt: 1 });

  const classes = Object.entries(ticketq).filter(
    ([, value]: Data) => value.prototype instanceof Error,
  ) as Data[];
  expect(classes.length).toBeGreaterThan(8);
  for (const [name, own] of classes)
    expect(Object.create(own.prototype), name).toBeInstanceOf((bundled as Data)[name]);
  class Mine extends ticketq.PermanentError {}
  expect([new Mine(), new bundled.PermanentError()].map((error) => error instanceof Mine)).toEqual([
    true,
    false,
  ]);
});

test.for<[Data, string]>([
  [{ databaseUrl: undefined }, "databaseUrl has no value"],
  [{ databaseUrl: "" }, "(databaseUrl) must be a URL"],
  [{ databaseUrl: "postgres://localhost/app", memory: true }, "memory and databaseUrl cannot both"],
  [{ memory: "false" }, "memory must be true or false"],
  [{ port: 4000 }, "port is no option"],
  ["postgres://localhost/app", "options must be an object"],
])("%j is refused by name", async ([options, message]) => {
  await expect(connect(options)).rejects.toThrow(message);
});

describeOnPostgres("on Postgres", () => {
  test("a program is left as it was, and exits after the close", () =>
    expectQuiet({ databaseUrl: replicas.databaseUrl }));

  test("it shares its queues with servers, is listed among them, and needs none of their keys", async () => {
    const queue = newQueue();
    await replicas.a.call('mutation { createApiKey(name: "k", roles: [VIEWER]) { secret } }');
    const addresses = async () => (await replicas.a.call("{ cluster { replicas { address } } }")).replicas;
    {
      await using client = await connect({ databaseUrl: replicas.databaseUrl });
      client.work<number>(queue, ({ payload }) => payload * 2);
      const [{ id }] = await replicas.a.create(queue, [{ name: "n", payload: 21 }]);
      expect(await client.result(id)).toBe(42);
      expect(await addresses()).toContainEqual({ address: expect.stringContaining(`:${process.pid}`) });
    }
    expect(await addresses()).toHaveLength(2);
  });
});
