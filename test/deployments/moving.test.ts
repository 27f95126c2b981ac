import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { apiAt } from "../support/api.ts";
import { createFolder, query } from "../support/databases.ts";
import { postgresBindir, startPostgres } from "../support/postgres-cluster.ts";
import { runCommand, spawnReplica } from "../support/processes.ts";
import { expectStock, expectStockOfSecondRelease, stock } from "../support/stock.ts";

const onOwnCluster = test.skipIf(!postgresBindir());

async function newCluster(): Promise<string> {
  const { url, stop } = await startPostgres();
  onTestFinished(stop);
  return url;
}

const dump = (url: string): string =>
  execFileSync(join(postgresBindir()!, "pg_dump"), ["--schema=ticketq", "--no-owner", url], {
    encoding: "utf8",
  });

function restore(url: string, input: string): void {
  execFileSync(join(postgresBindir()!, "psql"), ["--set=ON_ERROR_STOP=1", "--quiet", url], { input });
}

async function stockedAt(env: Record<string, string>) {
  const replica = await spawnReplica(env);
  const kept = await stock(replica);
  replica.child.kill();
  await replica.exited;
  return kept;
}

async function expectStockAt(url: string, kept: Awaited<ReturnType<typeof stock>>) {
  const replica = await spawnReplica({
    DATABASE_URL: url,
    TICKETQ_EVENT_RETENTION_SECONDS: String(2 ** 31 - 1),
  });
  const api = apiAt(replica.url, kept.secret);
  await expectStock(api, kept);
  return api;
}

onOwnCluster(
  "a role that is no superuser runs it, and pg_dump carries it to a new cluster [needs Postgres]",
  async () => {
    const [first, second] = await Promise.all([newCluster(), newCluster()]);
    await query(first, "create role app login; create schema ticketq authorization app");
    const kept = await stockedAt({ DATABASE_URL: first.replace("postgres@", "app@") });
    restore(second, dump(first));
    await expectStockAt(second, kept);
  },
);

onOwnCluster.each(["0.1", "0.2"])("what release %s stored opens whole [needs Postgres]", async (release) => {
  const fixture = (kind: string) =>
    readFile(new URL(`../fixtures/release-${release}.${kind}`, import.meta.url), "utf8");
  const [url, kept] = [await newCluster(), JSON.parse(await fixture("json"))];
  restore(url, await fixture("sql"));
  const api = await expectStockAt(url, kept);
  if (release !== "0.1") await expectStockOfSecondRelease(api, kept);
});

onOwnCluster(
  "the embedded database moves to Postgres, but not over one in use [needs Postgres]",
  async () => {
    const folder = await createFolder();
    onTestFinished(folder.drop);
    const [kept, url] = await Promise.all([stockedAt({ TICKETQ_DATA_DIR: folder.path }), newCluster()]);
    const move = () =>
      runCommand(["migrate", "--from-embedded", "--data-dir", folder.path], { DATABASE_URL: url });
    expect(await move()).toMatchObject({ code: 0, stdout: expect.stringContaining("Copied 6 tickets") });
    expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining("already in use") });
    await expectStockAt(url, kept);
  },
);
