import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../src/db/open-database.ts";
import { vacuumTask } from "../../src/db/vacuum.ts";
import { createFolder } from "../support/databases.ts";

const spendTransactionIds = `
  create table spent ();
  do $$ begin for n in 1 .. 110000 loop
    begin insert into spent default values; exception when others then raise; end;
  end loop; end $$`;

test("the embedded database freezes before its transaction ids run out", async () => {
  const { path, drop } = await createFolder();
  onTestFinished(drop);
  const open = () => openDatabase({ dataDir: path, poolSize: 1 }, console);
  await (await open()).close();
  await appendFile(join(path, "ticketq-pgdata/postgresql.auto.conf"), "autovacuum_freeze_max_age = 100000\n");
  const db = await open();
  onTestFinished(db.close);
  const age = async () => {
    await db.pool.query("checkpoint");
    const text =
      "select pg_current_xact_id()::text::bigint - oldest_xid::text::bigint as age from pg_control_checkpoint()";
    return (await db.pool.query(text)).rows[0].age;
  };

  await db.pool.query(spendTransactionIds);
  expect(await age()).toBeGreaterThan(100_000);
  await vacuumTask(db)();
  expect(await age()).toBeLessThan(100);
  expect((await db.pool.query("select count(*) from spent")).rows).toEqual([{ count: 110_000 }]);
});

// Postgres opens no folder with other numbers, so a PGlite that changes them needs a migration through a dump.
test("the embedded database has the format that release 0.1 wrote", async () => {
  const { path, drop } = await createFolder();
  onTestFinished(drop);
  const db = await openDatabase({ dataDir: path, poolSize: 1 }, console);
  onTestFinished(db.close);
  const { rows } = await db.pool.query(
    "select pg_control_version, catalog_version_no from pg_control_system()",
  );
  expect(rows).toEqual([{ pg_control_version: 1905, catalog_version_no: 202_610_061 }]);
});
