import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";

const INITDB = `
  const { pglite, directory } = require("node:worker_threads").workerData;
  require(pglite).PGlite.create({ dataDir: directory }).then((db) => db.close());
`;

/**
 * Returns Postgres's data directory inside a locked folder, and touches nothing else there.
 * A new one is built aside and renamed into place, so it exists whole or not at all.
 */
export async function ensureDataDirectory(folder: string): Promise<string> {
  const directory = join(folder, "ticketq-pgdata");
  if (existsSync(join(directory, "PG_VERSION"))) return directory;
  if (existsSync(directory)) throw new Error(`${directory} exists but is not a Postgres data directory`);

  const partial = `${directory}.partial`;
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { mode: 0o700 });
  await initdb(partial);
  await syncTree(partial);
  await rename(partial, directory);
  await syncDirectory(folder);
  await syncDirectory(dirname(folder));
  return directory;
}

/** initdb takes several hundred megabytes, which a thread gives back when it ends. */
async function initdb(directory: string): Promise<void> {
  const pglite = createRequire(import.meta.url).resolve("@electric-sql/pglite");
  const worker = new Worker(INITDB, { eval: true, execArgv: [], workerData: { pglite, directory } });
  const [code] = await once(worker, "exit");
  if (code !== 0) throw new Error(`initdb ended with code ${code}`);
}

async function syncTree(directory: string): Promise<void> {
  for (const entry of await readdir(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    await (entry.isDirectory() ? syncTree(path) : sync(path, "r+"));
  }
  await syncDirectory(directory);
}

async function syncDirectory(directory: string): Promise<void> {
  if (process.platform === "win32") return;
  await sync(directory, "r").catch((error: NodeJS.ErrnoException) => {
    // Postgres allows the same: a parent may be unreadable, and some file systems cannot sync a directory.
    if (error.code !== "EACCES" && error.code !== "EINVAL") throw error;
  });
}

async function sync(path: string, flags: string): Promise<void> {
  const file = await open(path, flags);
  try {
    await file.sync();
  } finally {
    await file.close();
  }
}
