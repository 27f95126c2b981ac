import { expect, onTestFinished, test } from "vitest";
import type { Data } from "../support/api.ts";
import { describeOnPostgres, query } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { configure } from "../support/policies.ts";
import { postgresBindir, startPostgres } from "../support/postgres-cluster.ts";
import { spawnReplica } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { messages, newDatabaseEnv } from "../support/replica-processes.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { ids, inputs, times, waitingDrain } from "../support/tickets.ts";

describeOnPostgres("an outage", () => {
  test.each(["ended", "swallowed"])("of LISTEN, %s, delays work, is logged and heals", async (fault) => {
    const env = await newDatabaseEnv();
    const proxy = await startProxy(env.DATABASE_URL);
    const [a, b] = await Promise.all([
      spawnReplica(env),
      spawnReplica({ ...env, TICKETQ_DIRECT_DATABASE_URL: proxy.url }),
    ]);
    const socket = b.socket();
    async function handOver(): Promise<number> {
      const { answer } = await waitingDrain(socket, "q");
      await a.create("q", inputs(1));
      const start = performance.now();
      expect(await answer).toHaveLength(1);
      return performance.now() - start;
    }
    await handOver();

    const listeners = "from pg_stat_activity where datname = current_database() and query like 'listen %'";
    if (fault === "swallowed") proxy.swallow();
    else await query(env.DATABASE_URL, `select pg_terminate_backend(pid) ${listeners}`);
    await handOver();
    await expect.poll(() => messages(b)).toContain("notifications arrive again");
    expect(messages(b)).toContain("notifications do not arrive; polling instead");
    // By polling, ten in a row would take nine seconds.
    let waitedMs = 0;
    for (let round = 0; round < 10; round++) waitedMs += await handOver();
    expect(waitedMs).toBeLessThan(4000);
  });

  test("of a replica that is being sent a large claim does not keep the queue locked", async () => {
    const env = await newDatabaseEnv();
    const [frozen, other] = await Promise.all([spawnReplica(env), spawnReplica(env)]);
    await configure(other, "q", { concurrency: 100 });
    await other.create("q", inputs(15, "t", { payload: "x".repeat(1_000_000) }));
    const run = await openTransaction(env.DATABASE_URL);
    await run("lock table ticketq.leases in share mode");
    const lost = workOn(frozen).claim("q", { limit: 15 });
    await untilBlocked(env.DATABASE_URL);
    frozen.child.kill("SIGSTOP");
    await run("commit");

    expect(await workOn(other).claim("q")).toMatchObject([{ ticket: { name: "t0", attempt: 1 } }]);
    frozen.child.kill("SIGCONT");
    await expect(lost).rejects.toMatchObject({ code: "UNAVAILABLE" });
  });

  test.skipIf(!postgresBindir())(
    "of Postgres under load loses nothing acknowledged and ends no subscription",
    async () => {
      const cluster = await startPostgres();
      onTestFinished(cluster.stop);
      const replica = await spawnReplica({ DATABASE_URL: cluster.url });
      const health = async (path: string) => (await fetch(new URL(path, replica.url))).status;
      const events = replica
        .socket()
        .subscribe(
          `subscription { ticketEvents(after: "${await replica.cursor("default")}") { ticket { id } } }`,
        );
      const acknowledged: Data[] = [];
      const codes = new Set<string>();
      let writing = true;
      const writers = times(4, async () => {
        while (writing)
          await replica.create("default", inputs(1)).then(
            ([ticket]) => acknowledged.push(ticket),
            (error) => codes.add(error.code),
          );
      });
      await expect.poll(() => acknowledged.length).toBeGreaterThan(100);

      await cluster.crash();
      expect([await health("/healthz"), await health("/readyz")]).toEqual([200, 503]);
      await expect(replica.list("default")).rejects.toMatchObject({ code: "UNAVAILABLE" });
      await expect(replica.drain("default")).rejects.toMatchObject({ code: "UNAVAILABLE" });
      const before = acknowledged.length;
      await cluster.start();
      await expect.poll(() => acknowledged.length).toBeGreaterThan(before + 100);
      writing = false;
      await writers;

      expect([[...codes], await health("/readyz")]).toEqual([["UNAVAILABLE"], 200]);
      const kept = ids(await replica.list("default")).sort();
      expect(kept).toEqual(expect.arrayContaining(ids(acknowledged)));
      await expect.poll(() => events.values.map((event) => event.ticket.id).sort()).toEqual(kept);
      expect(events.errors).toEqual([]);
    },
  );
});
