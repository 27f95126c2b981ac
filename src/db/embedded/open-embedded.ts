import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Duplex } from "node:stream";
import { gunzipSync } from "node:zlib";
import { type Backend, startBackend } from "./backend.ts";
import { ensureDataDirectory } from "./data-directory.ts";
import { lockFolder } from "./folder-lock.ts";
import { SyncedFileSystem } from "./synced-file-system.ts";
import { templatePath } from "./template.ts";
import { WireBridge } from "./wire-bridge.ts";

export interface Embedded {
  /** For pg's `stream` option. There is one session, so a new connection ends the one before it. */
  stream: () => Duplex;
  /** Shuts Postgres down and releases the folder. End the pool first. */
  close(): Promise<void>;
}

/** Runs Postgres inside this process, on files in `folder`, which is created if it is missing. */
export async function openEmbedded(folder: string): Promise<Embedded> {
  const path = resolve(folder);
  const unlock = lockFolder(path);
  try {
    const dataDirectory = await ensureDataDirectory(path);
    const start = (): Promise<Backend> => startBackend({ fs: new SyncedFileSystem(dataDirectory) });
    return serve(await start(), start, unlock);
  } catch (cause) {
    unlock();
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`Cannot open the embedded database in ${path}: ${reason}`, { cause });
  }
}

/** Runs Postgres inside this process, on files that exist only in its memory. */
export async function openInMemory(): Promise<Embedded> {
  const loadDataDir = new Blob([gunzipSync(await readFile(templatePath))]);
  // Starting again from the template would hide that everything has been lost.
  const restart = (): Promise<never> => Promise.reject(new Error("The database in memory has crashed"));
  return serve(await startBackend({ loadDataDir }), restart, () => {});
}

function serve(first: Backend, restart: () => Promise<Backend>, unlock: () => void): Embedded {
  let backend = first;
  let current: WireBridge | undefined;
  let closing: Promise<void> | undefined;
  // Connections and the shutdown take turns, so two backends never run on the same files.
  let turn: Promise<unknown> = Promise.resolve();

  async function attach(bridge: WireBridge): Promise<Backend> {
    if (closing) throw new Error("The embedded database is closed");
    current?.destroy();
    current = bridge;
    if (backend.crashed) {
      await backend.close();
      backend = await restart();
    }
    return backend;
  }

  return {
    stream: () =>
      new WireBridge((bridge) => {
        const attached = turn.then(() => attach(bridge));
        turn = attached.catch(() => {});
        return attached;
      }),
    close() {
      closing ??= turn
        .then(() => {
          current?.destroy();
          return backend.close();
        })
        .finally(unlock);
      return closing;
    },
  };
}
