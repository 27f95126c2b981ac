import { PGlite, type PGliteOptions } from "@electric-sql/pglite";

/** One running Postgres, which has one session. */
export interface Backend {
  /** What `pg_backend_pid()` returns. */
  readonly pid: number;
  /** After a crash only `close` may be called. The next backend recovers from the WAL. */
  readonly crashed: boolean;
  /** Runs whole frontend messages and returns the reply. Throws only when Postgres crashes. */
  exchange(messages: Buffer): Buffer;
  close(): Promise<void>;
}

const SETTINGS = [
  "fsync=on",
  // The default, fdatasync, does nothing under Emscripten.
  "wal_sync_method=fsync",
  // These bound the WAL that a checkpoint keeps for reuse.
  "min_wal_size=32MB",
  "max_wal_size=64MB",
  // The operating system caches the files too, and this memory is never given back.
  "shared_buffers=32MB",
  // Runaway recursion must meet this limit before V8's, which would be a crash.
  "max_stack_depth=400kB",
  // Its timer would go on repeating after a recovery.
  "log_startup_progress_interval=0",
  "timezone=UTC",
  // Errors reach the client. The log is read only to explain a crash.
  "log_min_messages=fatal",
  "log_min_error_statement=panic",
];

/** The exit status by which PGlite's build reports an ordinary SQL error. */
const SQL_ERROR = 100;

export async function startBackend(storage: Pick<PGliteOptions, "fs" | "loadDataDir">): Promise<Backend> {
  let lastFailure: string | undefined;
  const explain = (cause: unknown): string =>
    lastFailure ?? (cause instanceof Error ? cause.message : JSON.stringify(cause));

  const db = new PGlite({
    ...storage,
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
      ...SETTINGS.flatMap((setting) => ["-c", setting]),
    ],
    onStderr(line) {
      lastFailure = /(?:FATAL|PANIC): .*/.exec(line)?.[0] ?? lastFailure;
      return false;
    },
  });
  await db.waitReady.catch((cause: unknown) => {
    abandon(db);
    throw new Error(explain(cause), { cause });
  });
  const { rows } = await db.query<{ pid: number }>("select pg_backend_pid() as pid");
  const run = takeOverSocket(db.Module);
  let crashed = false;

  return {
    pid: Number(rows[0]?.pid),
    get crashed() {
      return crashed;
    },
    exchange(messages) {
      try {
        return run(messages);
      } catch (cause) {
        crashed = true;
        throw new Error(`The embedded database crashed: ${explain(cause)}`, { cause });
      }
    },
    async close() {
      if (crashed) abandon(db);
      else await db.close();
    },
  };
}

/** Frees files and timers without a shutdown checkpoint, which would write memory that cannot be trusted. */
function abandon(db: PGlite): void {
  try {
    db.Module._emscripten_force_exit(0);
  } catch {
    // Emscripten exits by throwing.
  }
}

/** PGlite's own `execProtocolRaw` swallows a PANIC and carries on, and parses every reply a second time. */
function takeOverSocket(module: PGlite["Module"]): (messages: Buffer) => Buffer {
  let input: Buffer = Buffer.alloc(0);
  let output: Uint8Array[] = [];

  const read = (pointer: number, limit: number): number => {
    const bytes = input.subarray(0, limit);
    module.HEAPU8.set(bytes, pointer);
    input = input.subarray(bytes.length);
    return bytes.length;
  };
  const write = (pointer: number, length: number): number => {
    output.push(module.HEAPU8.slice(pointer, pointer + length));
    return length;
  };
  module._pgl_set_rw_cbs(module.addFunction(read, "ipi"), module.addFunction(write, "ipi"));

  return (messages) => {
    input = messages;
    while (input.length > 0 || module._pq_buffer_remaining_data() > 0) {
      const stack = module.stackSave();
      try {
        module._PostgresMainLoopOnce();
      } catch (thrown) {
        if ((thrown as { status?: number }).status !== SQL_ERROR) throw thrown;
        module.stackRestore(stack);
        module._PostgresMainLongJmp();
      }
    }
    module._PostgresSendReadyForQueryIfNecessary();
    module._pgl_pq_flush();
    const reply = Buffer.concat(output);
    input = Buffer.alloc(0);
    output = [];
    return reply;
  };
}
