import { closeSync, mkdirSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** The package ships no types. */
interface NativeExtensions {
  tryLock(fd: number): boolean;
}

/**
 * Creates the folder, locks it and returns the function that unlocks it.
 * The kernel ties the lock to the open file, so it ends with the process however that dies.
 */
export function lockFolder(folder: string): () => void {
  const { tryLock }: NativeExtensions = createRequire(import.meta.url)("fs-native-extensions");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The file is never removed: two processes could then lock different files of one name.
  const fd = openSync(join(folder, "ticketq.lock"), "a", 0o600);
  try {
    if (!tryLock(fd)) {
      throw new Error(
        `The embedded database in ${folder} is already in use. Only one ticketq can open it at a time: ` +
          "stop the other one, or share a Postgres server through DATABASE_URL (databaseUrl).",
      );
    }
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  return () => closeSync(fd);
}
