import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { functionsStep, migrationNames } from "../../src/db/migration-status.ts";
import { describeOnPostgres, query } from "../support/databases.ts";
import { postgresBindir, startPostgres } from "../support/postgres-cluster.ts";
import { command, runCommand, spawnNode, spawnReplica } from "../support/processes.ts";
import { laterRelease } from "../support/releases.ts";
import { messages, newDatabaseEnv } from "../support/replica-processes.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";
import { inputs, times } from "../support/tickets.ts";

const known = [...(await migrationNames()), functionsStep];
const status = async (env: Record<string, string>) =>
  (await runCommand(["migrate", "--status"], env)).stdout.trim().split("\n");

describeOnPostgres("migrations", () => {
  test("ten replicas start at once on an empty database, and each step is applied once", async () => {
    const env = await newDatabaseEnv();
    const replicas = await times(10, () => spawnReplica(env));
    await Promise.all(replicas.map((replica) => replica.create("q", inputs(1))));
    const counts = replicas.flatMap(({ logs }) => logs.map((line) => line.migrations ?? 0));
    expect(counts.reduce((sum, count) => sum + count)).toBe(known.length);
  });

  test("another replica finishes what one killed in mid-migration began", async () => {
    const env = await newDatabaseEnv();
    // An uncommitted table of the same name stops the migration part of the way through.
    await query(env.DATABASE_URL, "create schema ticketq");
    const blocker = new pg.Client(env.DATABASE_URL);
    await blocker.connect();
    await blocker.query("begin; create table ticketq.replicas ()");
    const victim = spawnNode([command, "serve"], { ...env, PORT: "0" });
    const blocked = () =>
      query(
        env.DATABASE_URL,
        "select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'",
      );
    const [{ pid }] = await vi.waitUntil(async () => blocked().then((rows) => rows.length > 0 && rows), {
      timeout: 15_000,
    });
    victim.child.kill("SIGSTOP");
    const starting = spawnReplica(env);
    await expect.poll(async () => (await blocked()).some((row) => row.pid !== pid)).toBe(true);
    victim.child.kill("SIGKILL");
    await victim.exited;
    await blocker.end();
    expect(await (await starting).create("q", inputs(1))).toHaveLength(1);
  });

  test("an older replica runs on a newer schema, and says so", async () => {
    const env = await newDatabaseEnv();
    expect((await runCommand(["migrate"], env)).stdout).toBe(`Applied ${known.length} migrations.\n`);
    await query(
      env.DATABASE_URL,
      "alter table ticketq.tickets add later text; insert into ticketq.migrations values ('9999_later', '2100-01-01T00:00:00.000Z')",
    );
    const replica = await spawnReplica(env);
    await replica.create("q", inputs(1));
    expect(await replica.drain("q")).toHaveLength(1);
    expect(messages(replica)).toContain("running on the schema of a later release");
  });

  test("an upgrade replaces create_ticket, and a user's open transaction holds up no replica", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica(env);
    const run = await openTransaction(env.DATABASE_URL);
    await run("select ticketq.create_ticket('open')");

    const next = await laterRelease("0.3.0", {
      "functions/tickets/raise_error.sql": (text) =>
        text.replace("message = message", "message = 'Reworded.'"),
    });
    const reader = await openTransaction(env.DATABASE_URL);
    await reader("select from ticketq.ticket_details");
    const upgrade = spawnNode([next, "migrate"], env);
    await untilBlocked(env.DATABASE_URL);
    await replica.create("other", [{ name: "x" }]);
    expect(await replica.list("other", "WAITING")).toHaveLength(1);
    await reader("commit");
    expect(await upgrade.exited).toMatchObject({ code: 0, stdout: "Applied 1 migration.\n" });

    await run("commit");
    expect(await replica.drain("default")).toMatchObject([{ name: "open" }]);
    await expect(run("select ticketq.create_ticket('')")).rejects.toThrow("Reworded.");
  });

  test("a release may reshape a function's result and use a new enum value, under a running replica", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica(env);
    await replica.create("q", inputs(1));
    const main = await laterRelease("0.3.0", {
      "0998_value.sql": () => "alter type ticketq.ordering add value 'LATER';\n",
      "0999_use.sql": () => "alter table ticketq.queues add check (ordering <> 'LATER');\n",
      "functions/create/create_tickets.sql": (text) => text.replace("returns table (", "$&later text, "),
    });
    await (await spawnReplica(env, [], main)).create("q", inputs(1));
    await replica.create("q", inputs(1));
    expect(await replica.drain("q")).toHaveLength(3);
  });

  test("a replica outlives a change to the columns of a statement that it has prepared", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica(env);
    const createMany = () => times(20, (index) => replica.create(`q${index % 2}`, inputs(20)));
    await createMany();
    const [{ name, definition }] = await query(
      env.DATABASE_URL,
      "select proname as name, pg_get_functiondef(oid) as definition from pg_proc where proname like 'create_tickets%'",
    );
    await query(
      env.DATABASE_URL,
      `drop function ticketq.${name}; ${definition.replace("TABLE(", "$&later text, ")}`,
    );
    await createMany();
    expect(await replica.counts("q0")).toMatchObject({ waiting: 400 });
  });

  test("an upgrade keeps the functions of the release before and of live replicas, and drops the rest", async () => {
    const env = await newDatabaseEnv();
    const upgradeTo = async (version: string) => {
      await spawnNode([await laterRelease(version), "migrate"], env).exited;
      return (await query(env.DATABASE_URL, "select from pg_proc where proname like 'claim_tickets%'"))
        .length;
    };
    const replica = await spawnReplica(env);
    expect([await upgradeTo("0.9.0"), await upgradeTo("0.10.0")]).toEqual([2, 3]);
    expect(await replica.create("q", inputs(1))).toHaveLength(1);
    replica.child.kill();
    await replica.exited;
    expect(await upgradeTo("0.11.0")).toBe(2);
    await expect(spawnReplica(env)).rejects.toThrow("belongs to a later release of ticketq");
  });

  test("a replica that has become too old while it was frozen stops when it wakes", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica(env);
    replica.child.kill("SIGSTOP");
    await expect
      .poll(() => query(env.DATABASE_URL, "select ticketq.require_release('0.3.0', 'novelties')"))
      .toBeTruthy();
    replica.child.kill("SIGCONT");
    expect((await replica.exited).stdout).toContain(
      "needs ticketq 0.3.0 or later, since it has held novelties",
    );
    await expect(spawnReplica(env)).rejects.toThrow("needs ticketq 0.3.0 or later");
  });

  test.skipIf(!postgresBindir())("a migration does not wait out an autovacuum", async () => {
    const cluster = await startPostgres({
      autovacuum_naptime: "1",
      autovacuum_vacuum_cost_delay: "100",
      autovacuum_vacuum_cost_limit: "1",
    });
    onTestFinished(cluster.stop);
    const env = { DATABASE_URL: cluster.url };
    await query(
      cluster.url,
      "create schema ticketq; create table ticketq.slow as select generate_series(1, 500000)",
    );
    const vacuuming = "select from pg_locks where relation = 'ticketq.slow'::regclass";
    await expect.poll(() => query(cluster.url, vacuuming)).toHaveLength(1);
    const main = await laterRelease("0.3.0", {
      "0999_slow.sql": () => "alter table ticketq.slow add later text;\n",
    });
    expect(await spawnNode([main, "migrate"], env).exited).toMatchObject({ code: 0, stderr: "" });
  });

  test("a database that no release made is refused", async () => {
    const env = await newDatabaseEnv();
    await runCommand(["migrate"], env);
    await query(
      env.DATABASE_URL,
      "update ticketq.migrations set name = '0100_other' where name like '0004%'",
    );
    await expect(spawnReplica(env)).rejects.toThrow("no release of ticketq made it");
  });

  test("a DBA can apply the script of --sql, and --status follows", async () => {
    const env = await newDatabaseEnv();
    const script = (await runCommand(["migrate", "--sql"], env)).stdout;
    expect(await status(env)).toEqual(known.map((name) => `pending  ${name}`));
    await expect(spawnReplica(env, ["--no-migrate"])).rejects.toThrow("ticketq migrate");
    await query(env.DATABASE_URL, script);
    expect(await status(env)).toEqual(known.map((name) => `applied  ${name}`));
    expect(await (await spawnReplica(env, ["--no-migrate"])).create("q", inputs(1))).toHaveLength(1);
  });
});
