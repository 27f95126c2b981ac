import { fileURLToPath } from "node:url";
import pg from "pg";
import { freePort, startPostgres } from "../support/postgres-cluster.ts";
import { Actor } from "./actor.ts";
import { startFaultProxy } from "./fault-proxy.ts";
import type { Completion, FlowRun } from "./journal.ts";

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export type Stage = Awaited<ReturnType<typeof buildStage>>;

/** A throwaway Postgres, three replicas and two workers, with a proxy on every link. Nothing runs until `start`. */
export async function buildStage() {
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
        [pathOf("../../dist/cli/main.js"), "serve"],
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
  const workers = [1, 2].map((n) => new Actor([pathOf("worker.ts")], { URLS: urlsFor(n).join(" ") }, record));

  return {
    postgres,
    replicas,
    workers,
    proxies,
    urlsFor,
    completions,
    flowRuns,
    serverErrors,
    start: () => Promise.all([...replicas, ...workers].map((actor) => actor.start())),
    async sql(text: string) {
      const client = new pg.Client(postgres.url);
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
