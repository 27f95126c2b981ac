import { expect, test } from "vitest";
import type { Client } from "../../src/client/node.ts";
import { newQueue } from "../support/api.ts";
import { clientOf, proxyTo } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const key = "the-admin-key-of-these-tests";
const replicas = useReplicas({ adminKey: key });
const admin = (): Client => clientOf(replicas.a.url, { key });
const bands = [
  { name: "fast", maxPriority: 0, weight: 9 },
  { name: "slow", maxPriority: 9, weight: 1 },
];

test("a queue is configured, paused, resumed and deleted", async () => {
  const [client, queue] = [admin(), newQueue()];
  expect(await client.configureQueue(queue, { maxSize: 5, bands })).toMatchObject({
    settings: { maxSize: 5 },
    bands,
  });
  await client.configureQueue(queue, {}, { reset: ["MAX_SIZE"] });
  expect(await client.queueSettings(queue)).toMatchObject({ settings: { maxSize: null }, bands });
  expect((await client.pauseQueue(queue)).paused).toBe(true);
  expect((await client.resumeQueue(queue)).paused).toBe(false);
  expect([await client.deleteQueue(queue), await client.deleteQueue(queue)]).toEqual([true, false]);
  expect([await client.queueStats(queue), await client.queueHistory(queue)]).toEqual([null, null]);
});

test("claims, drains and pools keep to their band, even when claims merge", async () => {
  const [client, queue] = [admin(), newQueue()];
  await client.configureQueue(queue, { bands });
  const inputs = Array.from({ length: 16 }, (_, n) => ({ name: n % 2 ? "slow" : "fast", priority: n % 2 }));
  await client.createTickets(inputs, { queue });
  const asked = ["slow", "fast", "slow", "fast", "slow", "fast"];
  const claims = await Promise.all(asked.map((band) => client.claimTickets({ queue, band })));
  expect(claims.flat().map(({ ticket }) => ticket.name)).toEqual(asked);
  expect(await client.drainTickets({ queue, band: "slow", limit: 1 })).toMatchObject([{ name: "slow" }]);
  client.work(queue, () => null, { band: "slow" });
  await expect
    .poll(() => client.queueStats(queue))
    .toMatchObject({ counts: { completed: 4 }, bands: [{ waiting: 5 }, { waiting: 0 }] });
  expect((await client.allQueueStats()).find(({ name }) => name === queue)?.counts.completed).toBe(4);
  expect(await client.queueHistory(queue, 3)).toHaveLength(3);
});

test("a watcher's key sees a place in line until it is revoked", async () => {
  const client = admin();
  const [, second] = await client.createTickets([{ name: "a" }, { name: "b" }], { queue: newQueue() });
  const { apiKey, secret } = await client.createApiKey({
    name: "page",
    roles: ["WATCHER"],
    expiresAt: new Date(Date.now() + 3_600_000),
  });
  expect(await client.apiKeys()).toContainEqual(apiKey);
  const watcher = clientOf(replicas.b.url, { key: secret });
  expect(await watcher.ticketPlace(second!.id)).toMatchObject({ position: 2 });
  expect(await client.revokeApiKey(apiKey.id)).toBe(true);
  await expect(watcher.ticketPlace(second!.id)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  await expect(
    client.createApiKey({ name: "x", roles: ["VIEWER"], expiresAt: new Date("never") }),
  ).rejects.toThrow("invalid Date");
});

test("cache entries and schedules are written, read and removed", async () => {
  const client = admin();
  const entry = await client.putCacheEntry("k", { n: 1 }, { ifVersion: "" });
  expect(await client.cacheEntry("k")).toEqual(entry);
  await expect(client.putCacheEntry("k", 2, { ifVersion: "" })).rejects.toMatchObject({ code: "CONFLICT" });
  await expect(client.putCacheEntry("k", [Number.NaN])).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
  expect(await client.removeCacheEntry("k", { ifVersion: entry.version })).toBe(true);
  const schedule = await client.putSchedule({ name: "yearly", cron: "0 0 1 1 *", ticket: { name: "t" } });
  expect(await client.schedules()).toContainEqual(schedule);
  expect(await client.removeSchedule("yearly")).toBe(true);
});

test.for<[string, (client: Client) => Promise<unknown>]>([
  ["deleteQueue", (client) => client.deleteQueue("none")],
  ["putCacheEntry", (client) => client.putCacheEntry("lost", 1)],
  ["removeCacheEntry", (client) => client.removeCacheEntry("lost")],
  ["createApiKey", (client) => client.createApiKey({ name: "lost", roles: ["VIEWER"] })],
  ["revokeApiKey", (client) => client.revokeApiKey(crypto.randomUUID())],
  ["putSchedule", (client) => client.putSchedule({ name: "lost", cron: "0 0 1 1 *", ticket: { name: "t" } })],
  ["removeSchedule", (client) => client.removeSchedule("lost")],
])("%s is not sent again after a lost answer", async ([, call]) => {
  const proxy = await proxyTo(replicas.a.url);
  proxy.fault = "lose answer";
  await expect(call(clientOf(proxy.url, { key }))).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(proxy.answers).toBe(1);
});
