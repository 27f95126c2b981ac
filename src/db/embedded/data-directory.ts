import { existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { extract } from "tar";
import { templatePath } from "./template.ts";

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
  // Without `strict`, a file that could not be written would only be warned of.
  await extract({ file: templatePath, cwd: partial, strict: true, preserveOwner: false, noMtime: true });
  await syncTree(partial);
  await rename(partial, directory);
  await syncDirectory(folder);
  await syncDirectory(dirname(folder));
  return directory;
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
