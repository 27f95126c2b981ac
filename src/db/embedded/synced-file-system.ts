import { fsyncSync } from "node:fs";
import type { PGlite, postgresMod } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

type Module = postgresMod.PostgresMod;

/** Emscripten's internals, which is why PGlite's version is pinned. */
interface EmscriptenNodeFs {
  isWindows: boolean;
  /** Turns a Node error into an errno that Postgres can see. */
  tryFSOperation(operation: () => void): void;
  stream_ops: { fsync?: (stream: { nfd: number; node: { mode: number } }) => number };
}

/** PGlite's file system with a working fsync, which Emscripten otherwise answers without doing anything. */
export class SyncedFileSystem extends NodeFS {
  override async init(pg: PGlite, options: Partial<Module>): Promise<{ emscriptenOpts: Partial<Module> }> {
    return super.init(pg, { ...options, preRun: [...(options.preRun ?? []), installFsync] });
  }
}

function installFsync(module: Module): void {
  const nodeFs = module.NODEFS as unknown as EmscriptenNodeFs;
  nodeFs.stream_ops.fsync = ({ nfd, node }) => {
    if (nodeFs.isWindows && module.FS.isDir(node.mode)) return 0;
    nodeFs.tryFSOperation(() => fsyncSync(nfd));
    return 0;
  };
}
