import { expect, test } from "vitest";
import { cacheOn } from "../support/cache.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { scrape } from "../support/metrics.ts";
import { spawnReplica } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";

describeOnPostgres("once a write has returned, the older value is not served", () => {
  test("by a replica that was frozen meanwhile", async () => {
    const env = await newDatabaseEnv();
    const [a, b] = await Promise.all([spawnReplica(env), spawnReplica(env)]);
    const socket = b.socket();
    const read = () => socket.call('{ cacheEntry(key: "k") { value } }');
    await cacheOn(a).put("k", "old");
    expect(await read()).toEqual({ value: "old" });

    b.child.kill("SIGSTOP");
    await cacheOn(a).put("k", "new");
    // Sent first, so that it is there as the replica wakes.
    const answer = read();
    await cacheOn(a).get("k");
    b.child.kill("SIGCONT");
    expect(await answer).toEqual({ value: "new" });
  });

  test("by a replica whose LISTEN is dead, which its metrics show", async () => {
    const env = await newDatabaseEnv();
    const proxy = await startProxy(env.DATABASE_URL);
    const [a, b] = await Promise.all([
      spawnReplica(env),
      spawnReplica({ ...env, TICKETQ_DIRECT_DATABASE_URL: proxy.url }),
    ]);
    const health = async () => (await scrape(b.url)).ticketq_listener_healthy;
    await expect.poll(health).toBe(1);
    expect(await cacheOn(b).get("k")).toBeNull();

    // New connections too, or the listener would heal before a scrape saw it.
    const swallower = setInterval(proxy.swallow, 1);
    try {
      for (const value of [1, 2, 3]) {
        await cacheOn(a).put("k", value);
        expect(await cacheOn(b).get("k")).toMatchObject({ value });
      }
      await expect.poll(health).toBe(0);
    } finally {
      clearInterval(swallower);
    }
  });
});
