import { readdirSync } from "node:fs";
import { cp, readFile, symlink, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { createFolder, describeOnPostgres, query } from "./support/databases.ts";
import { command, runCommand, spawnNode, spawnReplica } from "./support/processes.ts";
import { messages, newDatabaseEnv } from "./support/replica-processes.ts";
import { openTransaction, untilBlocked } from "./support/sessions.ts";
import { inputs, times } from "./support/tickets.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const known = readdirSync(join(root, "migrations"))
  .filter((file) => file.endsWith(".sql"))
  .map((file) => basename(file, ".sql"))
  .sort();
const status = async (env: Record<string, string>) =>
  (await runCommand(["migrate", "--status"], env)).stdout.trim().split("\n");

describeOnPostgres("migrations", () => {
  test("ten replicas start at once on an empty database, and one migrates it", async () => {
    const env = await newDatabaseEnv();
    const replicas = await times(10, () => spawnReplica(env));
    await Promise.all(replicas.map((replica) => replica.create("q", inputs(1))));
    expect(replicas.flatMap(messages).filter((message) => message === "migrated")).toHaveLength(1);
  });

  test("another replica finishes what one killed in mid-migration began", async () => {
    const env = await newDatabaseEnv();
    // An uncommitted table of the same name stops the migration part of the way through.
    await query(env.DATABASE_URL, "create schema ticketq");
    const blocker = new pg.Client(env.DATABASE_URL);
    await blocker.connect();
    await blocker.query("begin; create table ticketq.replicas ()");
    const victim = spawnNode([command, "serve"], { ...env, PORT: "0" });
    const blocked =
      "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    await expect.poll(() => query(env.DATABASE_URL, blocked)).toHaveLength(1);
    victim.child.kill("SIGSTOP");
    const starting = spawnReplica(env);
    await expect
      .poll(() => query(env.DATABASE_URL, `${blocked} and wait_event = 'advisory'`))
      .toHaveLength(1);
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

  test("an upgrade replaces the functions, and a user's open transaction holds up no replica", async () => {
    const env = await newDatabaseEnv();
    const replica = await spawnReplica(env);
    const run = await openTransaction(env.DATABASE_URL);
    await run("select ticketq.create_ticket('open')");

    const next = await createFolder();
    onTestFinished(next.drop);
    for (const part of ["dist", "migrations", "package.json"])
      await cp(join(root, part), join(next.path, part), { recursive: true });
    await symlink(join(root, "node_modules"), join(next.path, "node_modules"));
    await writeFile(join(next.path, "migrations/0999_later.sql"), "-- Refusals are reworded.\n");
    const refuse = join(next.path, "migrations/functions/basics/refuse.sql");
    await writeFile(refuse, (await readFile(refuse, "utf8")).replace("= message", "= 'Reworded.'"));
    const reader = await openTransaction(env.DATABASE_URL);
    await reader("select from ticketq.ticket_details");
    const upgrade = spawnNode([join(next.path, "dist/cli/main.js"), "migrate"], env);
    await untilBlocked(env.DATABASE_URL);
    await replica.create("other", [{ name: "x" }]);
    expect(await replica.list("other", "WAITING")).toHaveLength(1);
    await reader("commit");
    expect(await upgrade.exited).toMatchObject({ code: 0, stdout: "Applied 1 migration.\n" });

    await run("commit");
    expect(await replica.drain("default")).toMatchObject([{ name: "open" }]);
    await expect(run("select ticketq.create_ticket('')")).rejects.toThrow("Reworded.");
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
