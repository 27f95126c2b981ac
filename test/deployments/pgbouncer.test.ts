import { expect, test } from "vitest";
import { describeOnPostgres, query } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { pgbouncer, startPgbouncer } from "../support/pgbouncer.ts";
import { configure } from "../support/policies.ts";
import { spawnReplica } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { ids, inputs, times, waitingDrain } from "../support/tickets.ts";

describeOnPostgres("through PgBouncer in transaction mode", () => {
  test.skipIf(!pgbouncer).each(["with", "without"])("the lifecycle works %s a direct URL", async (direct) => {
    const { DATABASE_URL } = await newDatabaseEnv();
    const env = {
      DATABASE_URL: await startPgbouncer(DATABASE_URL),
      TICKETQ_DIRECT_DATABASE_URL: direct === "with" ? DATABASE_URL : "",
    };
    const [a, b] = await Promise.all([spawnReplica(env), spawnReplica(env)]);
    const events = b
      .socket()
      .subscribe(`subscription { ticketEvents(after: "${await a.cursor("default")}") { kind } }`);
    const { answer } = await waitingDrain(b.socket(), "default");
    await a.create("default", [{ name: "awaited" }]);
    expect(await answer).toEqual([{ name: "awaited" }]);

    const created = await times(30, (index) => (index % 2 ? a : b).create("default", inputs(2)));
    expect(await b.list("default")).toHaveLength(60);
    const drained = await times(30, (index) => (index % 2 ? a : b).drain("default", 2));
    expect(ids(drained.flat()).sort()).toEqual(ids(created.flat()).sort());
    await expect.poll(() => events.values.length).toBe(122);

    const [onA, onB] = [workOn(a), workOn(b)];
    await configure(a, "work", { ordering: "FIFO", maxSize: 10, concurrency: 1 });
    const [{ id }] = await b.create("work", [{ name: "job", key: "k", delayMs: 10 }]);
    await onA.cancel("work", { where: { ids: [id] } });
    await onB.requeue("work", { state: "CANCELLED" });
    const [failing] = await onA.claim("work");
    await onB.fail([{ lease: failing.lease, message: "no", retryInMs: 10 }]);
    const [released] = await onB.claim("work", { waitMs: 5000 });
    await onA.release([released.lease]);
    await onA.claim("work", { leaseMs: 1 });
    const [{ lease }] = await onB.claim("work", { waitMs: 5000 });
    await onA.extend([{ lease }]);
    await onB.complete([{ lease, result: 1 }]);
    expect(await onA.ticket(id, "state attempt result")).toEqual({
      state: "COMPLETED",
      attempt: 3,
      result: 1,
    });
    await a.call('mutation { putCacheEntry(key: "k", value: 1) { version } }');
    expect(await b.call('{ cacheEntry(key: "k") { value } }')).toEqual({ value: 1 });
    expect([...a.logs, ...b.logs].filter((line) => line.level >= 50)).toEqual([]);
  });

  test.skipIf(!pgbouncer)(
    "without a direct URL, none of the pooler's backends is left listening",
    async () => {
      const DATABASE_URL = await startPgbouncer((await newDatabaseEnv()).DATABASE_URL);
      const replica = await spawnReplica({ DATABASE_URL });
      await expect.poll(() => replica.output.stdout).toContain("Set TICKETQ_DIRECT_DATABASE_URL");
      const channels = await times(12, () => query(DATABASE_URL, "select pg_listening_channels()"));
      expect(channels.flat()).toEqual([]);
    },
  );

  test.skipIf(!pgbouncer)("a database that would not wait for its disk stops the start", async () => {
    const { DATABASE_URL } = await newDatabaseEnv();
    await query(
      DATABASE_URL,
      `alter database ${new URL(DATABASE_URL).pathname.slice(1)} set synchronous_commit = off`,
    );
    await expect(spawnReplica({ DATABASE_URL: await startPgbouncer(DATABASE_URL) })).rejects.toThrow(
      "set synchronous_commit = on",
    );
    expect(await (await spawnReplica({ DATABASE_URL })).create("default", inputs(1))).toHaveLength(1);
  });
});
