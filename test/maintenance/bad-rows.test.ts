import { expect, test } from "vitest";
import { type Data, names } from "../support/api.ts";
import { describeOnPostgres, query } from "../support/databases.ts";
import { configure } from "../support/policies.ts";
import { spawnReplica } from "../support/processes.ts";
import { newDatabaseEnv } from "../support/replica-processes.ts";
import { everySecond, schedulesOn } from "../support/schedules.ts";
import { inputs } from "../support/tickets.ts";

async function start() {
  const env = await newDatabaseEnv();
  const replica = await spawnReplica(env);
  const warnings = (): Data[] => replica.logs.filter(({ level }) => level >= 40);
  return { replica, warnings, sql: (text: string) => query(env.DATABASE_URL, text) };
}

describeOnPostgres("one bad row stops nothing else", () => {
  test("a schedule that this Node cannot read fails alone, and says so once", async () => {
    const { replica, warnings, sql } = await start();
    const schedules = schedulesOn(replica);
    await schedules.put("bad", everySecond);
    await sql("update ticketq.schedules set timezone = 'Mars/Olympus', next_run_at = '2020-01-01Z'");
    await schedules.put("good", everySecond);
    await expect.poll(async () => (await replica.counts("good"))?.waiting).toBeGreaterThan(1);
    expect(warnings()).toMatchObject([{ schedule: "bad", reason: expect.stringContaining("Mars/Olympus") }]);
    expect(await replica.call("{ schedules { error } }")).toEqual([
      { error: expect.stringContaining("Mars/Olympus") },
      { error: null },
    ]);
  });

  test("2,000 schedules into a full queue back off, with no failed statement, and the others tick", async () => {
    const { replica, warnings, sql } = await start();
    await configure(replica, "full", { maxSize: 2, reserve: { size: 1, maxPriority: -1 } });
    await replica.create("full", inputs(1));
    await sql(`insert into ticketq.schedules (name, queue, cron, timezone, ticket_name, priority, next_run_at)
      select 's' || n, 'full', '@yearly', 'UTC', 'held', n, '2020-01-01Z' from generate_series(1, 2000) n`);
    await schedulesOn(replica).put("free", everySecond);
    await schedulesOn(replica).put("full", everySecond, {
      ticket: { name: "urgent", priority: -1, key: "k" },
    });
    await expect.poll(async () => (await replica.counts("free"))?.waiting).toBeGreaterThan(2);
    expect(warnings()).toMatchObject([{ queue: "full", reason: expect.stringContaining("is full") }]);
    const [{ rollbacks, commits }] = await sql(
      "select xact_rollback::int as rollbacks, xact_commit::int as commits from pg_stat_database where datname = current_database()",
    );
    expect([rollbacks, commits < 2000]).toEqual([0, true]);
    expect(names(await replica.drain("full"))).toEqual(["urgent", "t0"]);
    await configure(replica, "full", { maxSize: 5000 });
    await expect
      .poll(async () => (await replica.counts("full")).waiting, { timeout: 40_000 })
      .toBeGreaterThanOrEqual(2000);
  });

  test.for<[string, string, object, string]>([
    ["put in line", "waiting", { delayMs: 1000 }, "select from ticketq.waiting"],
    ["numbered", "events", {}, "select from ticketq.events"],
  ])("a queue whose tickets cannot be %s holds up no other", async ([, table, input, done]) => {
    const { replica, warnings, sql } = await start();
    for (const queue of ["bad", "good"]) await configure(replica, queue, {});
    await sql(`alter table ticketq.${table} add check (queue_id <> 1)`);
    for (const queue of ["bad", "good"]) await replica.create(queue, inputs(1000, "t", input));
    await expect.poll(() => sql(`${done} limit 1`)).toHaveLength(1);
    await expect.poll(warnings).toMatchObject([{ queue: "bad" }]);
  });

  test("a queue whose old tickets cannot be deleted holds up no other", async () => {
    const { replica, warnings, sql } = await start();
    for (const queue of ["bad", "good"]) await replica.create(queue, inputs(1));
    await sql(
      "create table receipts (ticket bigint references ticketq.tickets); insert into receipts values (1)",
    );
    for (const queue of ["bad", "good"]) {
      await replica.drain(queue);
      await configure(replica, queue, { retentionSeconds: 0 });
    }
    await expect.poll(() => replica.counts("good")).toMatchObject({ drained: 0 });
    await expect.poll(warnings).toMatchObject([{ queue: "bad" }]);
  });

  test("a U+0000 in one queue's values breaks no SQL about another queue", async () => {
    const { replica, sql } = await start();
    await replica.create("odd", inputs(200, "t", { payload: { x: "\0" } }));
    await replica.create("plain", [{ name: "found", payload: { x: "1" } }]);
    const claims = await replica.call('mutation { claimTickets(queue: "odd", limit: 100) { lease } }');
    await replica.call(
      "mutation ($inputs: [CompleteInput!]!) { completeTickets(inputs: $inputs) { outcome } }",
      {
        inputs: claims.map((claim: Data) => ({ ...claim, result: { x: "\0" } })),
      },
    );
    const search =
      "select name from ticketq.ticket_details where payload->>'x' = '1' and result->>'x' is null and";
    for (const _ of ["without statistics", "with them"]) {
      for (const condition of ["queue = 'plain'", "queue <> 'odd'", "queue like 'p%'", "name = 'found'"])
        expect(await sql(`${search} ${condition}`)).toEqual([{ name: "found" }]);
      await sql("analyze");
    }
  });
});
