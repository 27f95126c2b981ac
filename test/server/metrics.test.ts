import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import WebSocket from "ws";
import { describeOnPostgres, query } from "../support/databases.ts";
import { withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { fetchMetrics, scrape } from "../support/metrics.ts";
import { configure } from "../support/policies.ts";
import { hasProgram, spawnReplica } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";
import { inputs, times } from "../support/tickets.ts";

describe("a locked server", () => {
  const replicas = useReplicas({ adminKey: "owner" });

  test.each([
    [200, { roles: ["VIEWER"] }],
    [200, { roles: ["ADMIN"] }],
    [403, { roles: ["ADMIN"], queues: ["q"] }],
    [403, { roles: ["WATCHER", "PRODUCER", "WORKER", "CACHE"] }],
  ])("answers %i to %j", async (status, key) => {
    const { url, secret } = await withKey(replicas.a, key);
    expect((await fetchMetrics(url, secret)).status).toBe(status);
  });

  test.each([undefined, "wrong"])("answers 401 to the key %s", async (key) => {
    expect((await fetchMetrics(replicas.a.url, key)).status).toBe(401);
  });
});

describe("an open server", () => {
  const replicas = useReplicas();
  const metrics = () => scrape(replicas.a.url);

  test("refuses a forwarded scrape", async () => {
    expect((await fetchMetrics(replicas.a.url, undefined, { via: "1.1 proxy" })).status).toBe(403);
  });

  test("reports queues, bands, operations and batches", async () => {
    const { a } = replicas;
    await configure(a, "desk", { bands: [{ name: "all", maxPriority: 0, weight: 1, slaMs: 1 }] });
    await a.create("desk", inputs(3));
    await workOn(a).claim("desk");
    await expect(a.create("desk", [{ name: "" }])).rejects.toThrow();
    await expect.poll(metrics).toMatchObject({
      'ticketq_tickets{queue="desk",state="waiting"}': 2,
      'ticketq_tickets{queue="desk",state="claimed"}': 1,
      'ticketq_band_waiting_tickets{queue="desk",band="all"}': 2,
      'ticketq_band_breaching_sla{queue="desk",band="all"}': 1,
      'ticketq_operation_duration_seconds_count{operation="createTickets"}': 2,
      'ticketq_operation_errors_total{operation="createTickets",code="BAD_USER_INPUT"}': 1,
      'ticketq_batch_tickets_sum{statement="create_tickets"}': 3,
      ticketq_listener_healthy: 1,
      ticketq_database_up: 1,
    });
    const series = await metrics();
    expect(series['ticketq_oldest_wait_seconds{queue="desk"}']).toBeGreaterThan(0);
    expect(series['ticketq_pool_connections{state="idle"}']).toBeGreaterThanOrEqual(0);
  });

  test("counts run times, retries, timeouts and expiries, once for all replicas", async () => {
    const work = workOn(replicas.b);
    await replicas.b.create("lives", [
      ...inputs(2),
      { name: "hangs", timeoutMs: 1, maxAttempts: 1 },
      { name: "late", ttlMs: 1, priority: 1 },
    ]);
    const [done, failing] = await work.claim("lives", { limit: 3 });
    await work.complete([{ lease: done.lease }]);
    await work.fail([{ lease: failing.lease, message: "no" }]);
    const expected = {
      'ticketq_retries_total{queue="lives"}': 1,
      'ticketq_timeouts_total{queue="lives"}': 1,
      'ticketq_expiries_total{queue="lives"}': 1,
      'ticketq_run_time_seconds_count{queue="lives"}': 3,
      'ticketq_run_time_seconds_bucket{queue="lives",le="60"}': 3,
    };

    await expect.poll(metrics).toMatchObject(expected);
    // Reading the log folds the pending changes into the stored counters.
    await replicas.b.cursor("lives");
    expect(await metrics()).toMatchObject(expected);
  });

  test.skipIf(!hasProgram("promtool"))("passes promtool", async () => {
    const input = await (await fetchMetrics(replicas.a.url)).text();

    expect(input).toContain("ticketq_run_time_seconds_bucket");
    expect(execFileSync("promtool", ["check", "metrics"], { input, encoding: "utf8" })).toBe("");
  });

  test("counts no subscriber after 2,000 are dropped, half of them during set-up", async () => {
    const { a } = replicas;
    const [{ id }] = await a.create("silent", inputs(1));
    const fields = [
      'ticketEvents(queue: "silent")',
      'queueUpdates(name: "silent")',
      `ticketUpdates(id: "${id}")`,
    ];
    const bodyOf = (n: number) => ({ query: `subscription { ${fields[n % 3]} { __typename } }` });
    async function open(early?: "complete" | "close"): Promise<WebSocket> {
      const ws = new WebSocket(a.url.replace("http", "ws"), "graphql-transport-ws");
      const send = (message: object) => ws.send(JSON.stringify(message));
      await once(ws, "open");
      send({ type: "connection_init" });
      await once(ws, "message");
      for (let n = 0; n < 100; n++) {
        send({ type: "subscribe", id: `${n}`, payload: bodyOf(n) });
        if (early === "complete") send({ type: "complete", id: `${n}` });
      }
      if (early === "close") ws.close();
      return ws;
    }
    const subscribers = async () => (await metrics()).ticketq_subscribers;

    const completed = await times(5, () => open("complete"));
    await times(5, () => open("close"));
    const sockets = await times(9, () => open());
    const streams = await times(100, (n) =>
      a.post(JSON.stringify(bodyOf(n)), { accept: "text/event-stream" }),
    );
    await expect.poll(subscribers).toBe(1000);
    for (const ws of sockets) ws.terminate();
    for (const stream of streams) await stream.body!.cancel();
    await expect.poll(subscribers).toBe(0);
    for (const ws of completed) ws.terminate();
  });

  describeOnPostgres("with a transaction left open", () => {
    test("reports its age", async () => {
      await openTransaction(replicas.databaseUrl);
      await expect
        .poll(async () => (await metrics()).ticketq_oldest_transaction_seconds)
        .toBeGreaterThan(0.2);
    });
  });
});

describeOnPostgres("a scrape whose read fails", () => {
  test("logs the cause, and gives the replica's own metrics", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica(env);
    await query(env.DATABASE_URL, "alter table ticketq.counters rename to hidden");
    expect(await (await fetch(new URL("/metrics", replica.url))).text()).toContain("ticketq_database_up 0");
    await expect.poll(() => replica.output.stdout).toContain("ticketq.counters");
  });
});
