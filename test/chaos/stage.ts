import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { buildFirstRelease, firstRelease, mainOf } from "../support/first-release.ts";
import { freePort, startPostgres } from "../support/postgres-cluster.ts";
import { Actor } from "./actor.ts";
import { startFaultProxy } from "./fault-proxy.ts";
import type { Completion, FlowRun } from "./journal.ts";

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export type Stage = Awaited<ReturnType<typeof buildStage>>;

/**
 * A throwaway Postgres, three replicas and three workers, with a proxy on every link. Nothing runs until `start`.
 * One worker is a replica itself. With `upgrade`, all start as release 0.1, which has no such workers.
 */
export async function buildStage(upgrade: boolean) {
  if (upgrade) await buildFirstRelease();
  const serveWith = (folder: string) => [mainOf(folder), "serve"];
  const clientModule = upgrade ? join(firstRelease, "dist/client/node.js") : "ticketq/client";
  const postgres = await startPostgres({ shared_buffers: "256MB", max_wal_size: "256MB" });
  const completions: Completion[] = [];
  const flowRuns: FlowRun[] = [];
  const serverErrors: string[] = [];
  const [replicas, proxies, urls]: [Actor[], Awaited<ReturnType<typeof startFaultProxy>>[], string[]] = [
    [],
    [],
    [],
  ];
  for (let n = 0; n < 3; n++) {
    const port = await freePort();
    const [back, front] = [
      await startFaultProxy(Number(new URL(postgres.url).port)),
      await startFaultProxy(port),
    ];
    const env = { DATABASE_URL: `postgres://postgres@127.0.0.1:${back.port}/postgres`, PORT: String(port) };
    replicas.push(
      new Actor(
        serveWith(upgrade ? firstRelease : pathOf("../..")),
        env,
        (line) => line.includes('"level":50') && serverErrors.push(line),
      ),
    );
    proxies.push(back, front);
    urls.push(`http://127.0.0.1:${front.port}/graphql`);
  }
  /** The replicas in the order that client n tries them. */
  const urlsFor = (n: number): string[] => urls.map((_, offset) => urls[(n + offset) % urls.length]!);
  const record = (line: string): void => {
    // A worker that is killed may leave half a line.
    if (line.endsWith("]]")) for (const completion of JSON.parse(line)) completions.push(completion);
    else if (line.endsWith("}")) flowRuns.push(JSON.parse(line));
  };
  const workers = [1, 2].map(
    (n) =>
      new Actor(
        [pathOf("worker.ts")],
        { URLS: urlsFor(n).join(" "), ...(upgrade && { OLD_CLIENT: clientModule }) },
        record,
      ),
  );
  if (!upgrade) {
    const link = await startFaultProxy(Number(new URL(postgres.url).port));
    proxies.push(link);
    workers.push(
      new Actor(
        [pathOf("worker.ts")],
        { DATABASE_URL: `postgres://postgres@127.0.0.1:${link.port}/postgres` },
        record,
      ),
    );
  }

  return {
    postgres,
    replicas,
    workers,
    proxies,
    urlsFor,
    clientModule,
    async upgrade(replica: Actor): Promise<void> {
      await replica.stop("SIGTERM");
      replica.args = serveWith(pathOf("../.."));
      await replica.start();
    },
    completions,
    flowRuns,
    serverErrors,
    start: () => Promise.all([...replicas, ...workers].map((actor) => actor.start())),
    async sql(text: string) {
      // A crash of Postgres fails the query too.
      const client = new pg.Client(postgres.url).on("error", () => {});
      await client.connect();
      return (await client.query(text).finally(() => client.end())).rows;
    },
    async stop(): Promise<void> {
      await Promise.all([...replicas, ...workers].map((actor) => actor.stop()));
      for (const proxy of proxies) proxy.close();
      await postgres.stop();
    },
  };
}
