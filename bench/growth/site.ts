import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "../../dist/client/node.js";
import { createDatabase, execute } from "../services/database.ts";
import { type Replica, startReplica } from "../services/replica.ts";

export type Client = ReturnType<typeof createClient>;

/** A new database with replicas on it. */
export interface Site {
  replicas: Replica[];
  /** One for each replica. */
  clients: Client[];
  client: Client;
  url: string;
  key: string | undefined;
  diskBytes(): Promise<number>;
  databaseUrl: string;
}

export interface Setup {
  postgresUrl: string;
  rounds: number;
  scale: number;
}

/** A line of the report. */
export interface Finding {
  what: string;
  measured: string;
  target: string;
  met: boolean;
}

export async function withSite<T>(
  { postgresUrl }: Setup,
  work: (site: Site) => Promise<T>,
  {
    replicas: count = 1,
    env = {},
    embedded = false,
    locked = false,
  }: {
    embedded?: boolean;
    locked?: boolean;
    replicas?: number | undefined;
    env?: Record<string, string>;
  } = {},
): Promise<T> {
  const database = await createDatabase(postgresUrl);
  const folder = await mkdtemp(join(tmpdir(), "ticketq-bench-"));
  const key = locked ? randomUUID() : undefined;
  const storage = { ...env, TICKETQ_DATA_DIR: folder, ...(key && { TICKETQ_ADMIN_KEY: key }) };
  const replicas: Replica[] = [];
  const clients: Client[] = [];
  try {
    for (let started = 0; started < count; started++)
      replicas.push(await startReplica(embedded ? "" : database.url, storage));
    clients.push(...replicas.map(({ url }) => createClient({ url, key, timeoutMs: 120_000 })));
    const [client, url] = [clients[0], replicas[0]?.url];
    if (!client || !url) throw new Error("A site needs a replica.");
    const diskBytes = async (): Promise<number> =>
      embedded
        ? 1024 * Number.parseInt(spawnSync("du", ["-sk", folder], { encoding: "utf8" }).stdout, 10)
        : Number(
            (await execute(database.url, "select pg_database_size(current_database()) as bytes"))[0]?.bytes,
          );
    return await work({
      diskBytes,
      replicas,
      clients,
      client,
      url,
      key,
      databaseUrl: database.url,
    });
  } finally {
    await Promise.all(clients.map((client) => client.close()));
    await Promise.all(replicas.map((replica) => replica.stop()));
    await database.stop();
    await rm(folder, { recursive: true });
  }
}

/** Creates tickets of ten priorities and about 110 bytes; `extra` adds fields to ticket number n. */
export async function fill(
  client: Client,
  queue: string,
  count: number,
  extra: (n: number) => object = () => ({}),
): Promise<void> {
  for (let first = 0; first < count; first += 5000) {
    const inputs = Array.from({ length: Math.min(5000, count - first) }, (_, offset) =>
      ticketNumbered(first + offset, extra),
    );
    await client.createTickets(inputs, { queue });
  }
}

export async function workOff(client: Client, queue: string, tickets: number): Promise<void> {
  for (let left = tickets; left > 0;) {
    const claims = await client.claimTickets({ queue, limit: 500 });
    await client.completeTickets(claims.map(({ lease }) => ({ lease })));
    left -= claims.length;
  }
}

export function ticketNumbered(
  n: number,
  extra: (n: number) => object = () => ({}),
): { name: string; priority: number; payload: object } {
  const payload = {
    serial: n,
    score: (n * 7919) % 1000,
    subject: "Your order has shipped and arrives on Thursday before noon, we hope",
  };
  return { name: "email", priority: n % 10, payload, ...extra(n) };
}

export function within(what: string, ratio: number, most: number, detail: string): Finding {
  return {
    what,
    measured: `${ratio.toFixed(2)}× (${detail})`,
    target: `within ${most}×`,
    met: ratio <= most,
  };
}
