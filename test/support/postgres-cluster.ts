import { execFile, execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { appendFile, chown, mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export interface PostgresCluster {
  url: string;
  /** Stops without a checkpoint, as a power cut would. */
  crash(): Promise<void>;
  start(): Promise<void>;
  /** Adds a synchronous standby. Gives the function that kills the primary and promotes the standby at its address. */
  addStandby(): Promise<() => Promise<void>>;
  /** Stops it and deletes its files. */
  stop(): Promise<void>;
}

/** Where the Postgres server programs are, if they are installed. */
export function postgresBindir(): string | undefined {
  try {
    const bindir =
      process.env.PG_BINDIR ?? execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();
    return existsSync(join(bindir, "initdb")) ? bindir : undefined;
  } catch {
    return undefined;
  }
}

/** Postgres and PgBouncer refuse to run as root. */
export function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a throwaway cluster on loopback. */
export async function startPostgres(
  settings: Record<string, string> = {},
  parent: string = tmpdir(),
): Promise<PostgresCluster> {
  const bindir = postgresBindir();
  if (!bindir)
    throw new Error("No Postgres server is installed: put pg_config on the PATH, or set PG_BINDIR.");
  const folder = await mkdtemp(join(parent, "ticketq-postgres-"));
  const user = unprivilegedUser();
  if (user) await chown(folder, user.uid, user.gid);
  const runIn = async (data: string, program: string, ...args: string[]): Promise<void> => {
    await promisify(execFile)(join(bindir, program), ["-D", data, ...args], { cwd: folder, ...user });
  };
  let primary = "data";
  let standbyRuns = false;
  const run = (program: string, ...args: string[]): Promise<void> => runIn(primary, program, ...args);

  await run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
  const port = await freePort();
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  await appendFile(join(folder, "data", "postgresql.conf"), lines.join(""));

  const start = (): Promise<void> => run("pg_ctl", "--log=log", "--wait", "start");
  const crash = (): Promise<void> => run("pg_ctl", "--mode=immediate", "--wait", "stop");
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    crash,
    async addStandby() {
      const standby = (...args: string[]): Promise<void> =>
        runIn("standby", "pg_ctl", "--log=standby.log", "--wait", ...args);
      const source = ["--host=127.0.0.1", `--port=${port}`, "--username=postgres"];
      await runIn(
        "standby",
        "pg_basebackup",
        ...source,
        "--write-recovery-conf",
        "--checkpoint=fast",
        "--no-sync",
      );
      await standby(`--options=-p ${await freePort()}`, "start");
      standbyRuns = true;
      await appendFile(join(folder, "data", "postgresql.conf"), "synchronous_standby_names = '*'\n");
      await run("pg_ctl", "reload");
      return async () => {
        await crash();
        [primary, standbyRuns] = ["standby", false];
        await standby("promote");
        await standby(`--options=-p ${port}`, "restart");
      };
    },
    async stop() {
      if (standbyRuns) await runIn("standby", "pg_ctl", "--mode=immediate", "--wait", "stop");
      await crash();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
