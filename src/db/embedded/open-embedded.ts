import { resolve } from "node:path";
import type { Duplex } from "node:stream";
import { type Backend, startBackend } from "./backend.ts";
import { ensureDataDirectory } from "./data-directory.ts";
import { lockFolder } from "./folder-lock.ts";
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
    return serve(await startBackend(dataDirectory), dataDirectory, unlock);
  } catch (cause) {
    unlock();
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`Cannot open the embedded database in ${path}: ${reason}`, { cause });
  }
}

function serve(first: Backend, dataDirectory: string, unlock: () => void): Embedded {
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
      backend = await startBackend(dataDirectory);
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
