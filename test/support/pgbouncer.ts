import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chmod, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createFolder, query } from "./databases.ts";
import { freePort, unprivilegedUser } from "./postgres-cluster.ts";

export const pgbouncer = ["/usr/sbin", ...(process.env.PATH ?? "").split(":")]
  .map((folder) => join(folder, "pgbouncer"))
  .find(existsSync);

/** Puts a transaction pooler before the database until the test ends, and gives its URL. */
export async function startPgbouncer(databaseUrl: string): Promise<string> {
  const { hostname, port, username, password, pathname } = new URL(databaseUrl);
  const [folder, listenPort] = [await createFolder(), await freePort()];
  const file = join(folder.path, "pgbouncer.ini");
  const lines = [
    "[databases]",
    `* = host=${hostname} port=${port || 5432} user=${username} ${password && `password=${decodeURIComponent(password)}`}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${listenPort}`,
    "unix_socket_dir =",
    "auth_type = any",
    "pool_mode = transaction",
    "default_pool_size = 3",
    "server_round_robin = 1",
  ];
  await writeFile(file, lines.join("\n"));
  await chmod(folder.path, 0o755);
  const child = spawn(pgbouncer!, [file], { stdio: "ignore", ...unprivilegedUser() });
  const exited = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
    await folder.drop();
  });
  const url = `postgres://${username}@127.0.0.1:${listenPort}${pathname}`;
  await expect.poll(() => query(url, "select")).toHaveLength(1);
  return url;
}
