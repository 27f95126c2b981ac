import { afterAll, beforeAll, inject } from "vitest";
import { startLocalReplica } from "../../src/in-process/connect.ts";
import { replicaSettings } from "../../src/in-process/options.ts";
import { createServer, type ServerOptions } from "../../src/index.ts";
import { type Api, apiAt } from "./api.ts";
import { localReplicas } from "./clients.ts";
import { createDatabase, createFolder, postgresUrl, query } from "./databases.ts";

/**
 * Two replicas, `a` and `b`, in this process and on a new database, for the enclosing suite.
 * Without Postgres both are one server on the embedded database.
 */
export function useReplicas(options: ServerOptions = {}) {
  const stops: (() => Promise<void>)[] = [];
  const replicas = {
    a: undefined as unknown as Api,
    b: undefined as unknown as Api,
    databaseUrl: "",
    sql: (text: string, values?: unknown[]) => query(replicas.databaseUrl, text, values),
  };

  async function start(storage: ServerOptions): Promise<Api> {
    const server = await createServer({ port: 0, logLevel: "error", ...storage, ...options });
    stops.push(server.close);
    if (inject("inProcess") && storage.databaseUrl) {
      const local = await startLocalReplica(replicaSettings({ ...storage, logLevel: "error" }));
      stops.push(() => local.shutdown.run());
      localReplicas.set(server.url, { ...local, adminKey: options.adminKey });
    }
    return apiAt(server.url, options.adminKey);
  }

  beforeAll(async () => {
    if (postgresUrl) {
      const { url, drop } = await createDatabase();
      stops.push(drop);
      Object.assign(replicas, {
        databaseUrl: url,
        a: await start({ databaseUrl: url }),
        b: await start({ databaseUrl: url }),
      });
    } else {
      const { path, drop } = await createFolder();
      stops.push(drop);
      replicas.a = replicas.b = await start({ dataDir: path });
    }
  });
  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
  });
  return replicas;
}
