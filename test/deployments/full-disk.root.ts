import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rm, statfs, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Api } from "../support/api.ts";
import { createFolder } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { startPostgres } from "../support/postgres-cluster.ts";
import { spawnReplica } from "../support/processes.ts";
import { expectCountsToMatchLists } from "../support/scenes.ts";
import { ids } from "../support/tickets.ts";

/** A small file system of the test's own, which is why this file needs root. */
async function mountDisk() {
  const { path, drop } = await createFolder();
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=256m", "ticketq-test", path]);
  onTestFinished(async () => {
    execFileSync("umount", ["--lazy", path]);
    await drop();
  });
  const ballast = join(path, "ballast");
  return {
    path,
    async fillUpTo(spareMb: number) {
      const { bavail, bsize } = await statfs(path);
      await writeFile(ballast, Buffer.alloc(bavail * bsize - spareMb * 1e6));
    },
    makeRoom: () => rm(ballast),
  };
}

/** Creates and completes well past the end of the disk. Gives the check that all it was told is true. */
async function workUntilFull(api: Api): Promise<() => Promise<void>> {
  const [created, completed, codes]: [string[], string[], Set<string>] = [[], [], new Set()];
  const work = workOn(api);
  for (let failures = 0; failures < 10;) {
    try {
      const input = { name: "t", payload: randomBytes(100_000).toString("hex") };
      created.push(...ids(await api.create("q", [input, input])));
      const [{ lease, ticket }] = await work.claim("q");
      await work.complete([{ lease }]);
      completed.push(ticket.id);
    } catch (error) {
      codes.add((error as { code: string }).code);
      failures++;
    }
  }
  expect([...codes]).toEqual(["UNAVAILABLE"]);
  expect(completed.length).toBeGreaterThan(0);
  return async () => {
    await expect.poll(() => api.create("q", [{ name: "after" }])).toHaveLength(1);
    for (const id of created) expect(await work.ticket(id)).not.toBeNull();
    expect(ids(await api.list("q", "COMPLETED"))).toEqual(expect.arrayContaining(completed));
    await expectCountsToMatchLists(api, "q");
  };
}

// With little to spare a table cannot grow, which is an error. With more it is the WAL, which stops Postgres.
const spares = [3, 20, 35];

test.each(spares)("Postgres fills its last %i MB, and nothing acknowledged is lost", async (spareMb) => {
  const disk = await mountDisk();
  const cluster = await startPostgres({}, disk.path);
  onTestFinished(cluster.stop);
  const replica = await spawnReplica({ DATABASE_URL: cluster.url });
  await disk.fillUpTo(spareMb);
  const check = await workUntilFull(replica);
  await cluster.crash().catch(() => "It has stopped by itself.");
  await disk.makeRoom();
  await cluster.start();
  await check();
});

test.each(spares)("the embedded database fills its last %i MB, and recovers unaided", async (spareMb) => {
  const disk = await mountDisk();
  const replica = await spawnReplica({ TICKETQ_DATA_DIR: disk.path });
  await disk.fillUpTo(spareMb);
  const check = await workUntilFull(replica);
  await disk.makeRoom();
  await check();
});
