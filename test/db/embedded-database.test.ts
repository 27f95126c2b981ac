import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { type Embedded, openEmbedded } from "../../src/db/embedded/open-embedded.ts";
import { openDatabase } from "../../src/db/open-database.ts";
import { vacuumTask } from "../../src/db/vacuum.ts";

vi.mock("node:fs", async (original) => {
  const actual = await original<typeof fs>();
  return { ...actual, fsyncSync: vi.fn(actual.fsyncSync) };
});
const fsyncSync = vi.mocked((await import("node:fs")).fsyncSync);

const timeout = 60_000;
const root = fs.mkdtempSync(join(tmpdir(), "ticketq-embedded-"));
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

function poolFor({ stream }: Embedded): pg.Pool {
  return new pg.Pool({ max: 1, idleTimeoutMillis: 0, stream, user: "postgres", ssl: false });
}

async function scalar(db: pg.Pool | pg.PoolClient, text: string, values?: unknown[]): Promise<unknown> {
  return (await db.query({ text, values, rowMode: "array" })).rows[0]?.[0];
}

describe("an open database", { timeout }, () => {
  const folder = join(root, "made", "on demand");
  let embedded: Embedded;
  let pool: pg.Pool;

  beforeAll(async () => {
    embedded = await openEmbedded(folder);
    pool = poolFor(embedded);
    await pool.query("create table items (id int, body text)");
  }, timeout);

  afterAll(async () => {
    await pool.end();
    await embedded.close();
  });

  async function checkOut(): Promise<pg.PoolClient> {
    const client = await pool.connect();
    onTestFinished(() => client.release(true));
    return client;
  }

  test.skipIf(process.platform === "win32")("keeps its folder private", () => {
    expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
  });

  test("refuses a second open in the same process", async () => {
    await expect(openEmbedded(folder)).rejects.toThrow(folder);
    await expect(openEmbedded(folder)).rejects.toThrow("DATABASE_URL");
  });

  test("syncs every commit before it answers", async () => {
    for (let id = 0; id < 20; id++) {
      fsyncSync.mockClear();
      await pool.query("insert into items values ($1)", [id]);
      expect(fsyncSync).toHaveBeenCalled();
    }
  });

  test("fails a commit that the disk refuses, then recovers", async () => {
    await pool.query("insert into items values (100)");
    fsyncSync.mockImplementationOnce(() => {
      throw Object.assign(new Error("I/O error"), { code: "EIO" });
    });
    await expect(pool.query("insert into items values (101)")).rejects.toThrow(/could not fsync/);
    expect(await scalar(pool, "select count(*)::int from items where id = 100")).toBe(1);
  });

  test("announces its real pid and works in UTC", async () => {
    const client = await checkOut();
    expect(client).toHaveProperty("processID", await scalar(client, "select pg_backend_pid()"));
    expect(await scalar(client, "show timezone")).toBe("UTC");
  });

  test("runs multi-statement queries and named statements", async () => {
    expect(await pool.query("select 1 as n; select 2 as n")).toMatchObject([
      { rows: [{ n: 1 }] },
      { rows: [{ n: 2 }] },
    ]);
    for (const n of [1, 2]) {
      const { rows } = await pool.query({ name: "echo", text: "select $1::int as n", values: [n] });
      expect(rows).toEqual([{ n }]);
    }
  });

  test("carries a large binary value both ways", async () => {
    const bytes = randomBytes(17 * 2 ** 20);
    expect(bytes.equals((await scalar(pool, "select $1::bytea", [bytes])) as Buffer)).toBe(true);
  });

  test("stays in step through thousands of errors", async () => {
    const client = await checkOut();
    for (let n = 0; n < 2000; n++) {
      await expect(client.query("select 1 / $1::int", [0])).rejects.toHaveProperty("code", "22012");
      await expect(client.query("do $$ begin raise 'no'; end $$")).rejects.toHaveProperty("code", "P0001");
      expect(await scalar(client, "select $1::int", [n])).toBe(n);
    }
  });

  test("reports a deferred trigger's error at commit", async () => {
    const client = await checkOut();
    await client.query(`
      create table guarded (id int);
      create function refuse() returns trigger language plpgsql as $$ begin raise 'refused'; end $$;
      create constraint trigger refuse after insert on guarded initially deferred
        for each row execute function refuse()`);
    await expect(client.query("insert into guarded values ($1)", [1])).rejects.toThrow("refused");
    await client.query("begin; insert into guarded values (2)");
    await expect(client.query("commit")).rejects.toThrow("refused");
    expect(await scalar(client, "select count(*)::int from guarded")).toBe(0);
  });

  test("stops runaway recursion with an ordinary error", async () => {
    await pool.query("create function again() returns int language plpgsql as 'begin return again(); end'");
    await expect(pool.query("select again()")).rejects.toHaveProperty("code", "54001");
  });

  test("recovers from the WAL when deep JSON overflows the stack", async () => {
    await pool.query("create unlogged table emptied_by_recovery as select 1");
    const json = "[".repeat(100_000) + "]".repeat(100_000);
    await expect(pool.query("select $1::jsonb", [json])).rejects.toThrow("crashed");
    expect(await scalar(pool, "select count(*)::int from emptied_by_recovery")).toBe(0);
  });

  test.each(["select 1", "select 1 / 0"])("starts clean after a transaction left at %s", async (last) => {
    const client = await pool.connect();
    await client.query({ name: "left", text: "select 1" });
    await client.query("set timezone = 'Asia/Tokyo'");
    await client.query("begin; insert into items values (-1)");
    await client.query(last).catch(() => {});
    client.release(true);

    expect(await scalar(pool, "select count(*)::int from items where id = -1")).toBe(0);
    expect(await scalar(pool, "select count(*)::int from pg_prepared_statements")).toBe(0);
    expect(await scalar(pool, "show timezone")).toBe("UTC");
  });

  test("gives space back on vacuum and checkpoint", async () => {
    await pool.query("create table churn as select repeat('x', 1000) from generate_series(1, 100000)");
    await pool.query("delete from churn");
    await pool.query("vacuum churn");
    await pool.query("checkpoint");
    expect(await scalar(pool, "select pg_relation_size('churn')::int")).toBe(0);
    expect(await scalar(pool, "select sum(size)::int from pg_ls_waldir()")).toBeLessThanOrEqual(80 * 2 ** 20);
  });

  test("shuts down cleanly and can be opened again", async () => {
    await pool.query("create unlogged table lost_in_a_crash as select 1");
    await pool.end();
    await Promise.all([embedded.close(), embedded.close()]);
    await expect(poolFor(embedded).query("select 1")).rejects.toThrow("closed");

    embedded = await openEmbedded(folder);
    pool = poolFor(embedded);
    expect(await scalar(pool, "select * from lost_in_a_crash")).toBe(1);
  });
});

test("the vacuum task keeps up with churn, round after round", { timeout }, async () => {
  const db = await openDatabase({ dataDir: join(root, "churn"), poolSize: 1 }, console);
  onTestFinished(() => db.close());
  const round = vacuumTask(db);
  await db.pool.query("create table churn (body text)");
  for (let turn = 0; turn < 3; turn++) {
    await db.pool.query("insert into churn select repeat('x', 1000) from generate_series(1, 50000)");
    await db.pool.query("delete from churn; select pg_stat_force_next_flush()");
    await round();
    expect(await scalar(db.pool, "select pg_relation_size('churn')::int")).toBe(0);
    expect(
      await scalar(db.pool, "select pg_current_wal_lsn() - redo_lsn from pg_control_checkpoint()"),
    ).toBeLessThan(1e6);
  }
});

describe("the folder", { timeout }, () => {
  function startWriter(folder: string): ChildProcess {
    const script = fileURLToPath(new URL("../fixtures/embedded-writer.ts", import.meta.url));
    const child = spawn(process.execPath, [script, folder], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  }

  async function kill(child: ChildProcess): Promise<void> {
    child.kill("SIGKILL");
    await once(child, "close");
  }

  test("survives kill -9 during initialisation and during writes, beside unrelated files", async () => {
    const folder = join(root, "killed");
    fs.mkdirSync(folder);
    fs.writeFileSync(join(folder, "postgresql.conf"), "mine");

    const initialiser = startWriter(folder);
    await vi.waitUntil(() => fs.existsSync(join(folder, "ticketq-pgdata.partial", "base")), {
      timeout,
      interval: 5,
    });
    await kill(initialiser);
    expect(fs.existsSync(join(folder, "ticketq-pgdata"))).toBe(false);

    const writer = startWriter(folder);
    let printed = "";
    writer.stdout!.on("data", (chunk: Buffer) => {
      printed += chunk;
    });
    const acknowledged = (): number => printed.split("\n").length - 1;
    await vi.waitUntil(() => acknowledged() >= 50, { timeout });
    await expect(openEmbedded(folder)).rejects.toThrow("already in use");
    await kill(writer);

    const embedded = await openEmbedded(folder);
    const pool = poolFor(embedded);
    const kept = await scalar(pool, "select count(*)::int from written where id <= $1", [acknowledged()]);
    await pool.end();
    await embedded.close();
    expect(kept).toBe(acknowledged());
    expect(fs.readFileSync(join(folder, "postgresql.conf"), "utf8")).toBe("mine");
  });

  test("is left alone and unlocked when its data directory is not one", async () => {
    const folder = join(root, "damaged");
    fs.mkdirSync(join(folder, "ticketq-pgdata", "base"), { recursive: true });
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(openEmbedded(folder)).rejects.toThrow("not a Postgres data directory");
    }
    expect(fs.readdirSync(join(folder, "ticketq-pgdata"))).toEqual(["base"]);
  });
});
