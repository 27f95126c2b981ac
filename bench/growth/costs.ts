import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { execute } from "../services/database.ts";
import { type Finding, fill, type Setup, type Site, ticketNumbered, withSite, workOff } from "./site.ts";

const atMost = (what: string, value: number, most: number, unit: string): Finding => ({
  what,
  measured: `${Number(value.toPrecision(3))} ${unit}`,
  target: `${most} ${unit}`,
  met: value <= most,
});

async function storage({ client, databaseUrl, diskBytes }: Site): Promise<Finding[]> {
  const tickets = 200_000;
  const walBytes = async (): Promise<number> =>
    Number((await execute(databaseUrl, "select pg_current_wal_lsn() - '0/0' as bytes"))[0]?.bytes);
  const [walBefore, diskBefore] = [await walBytes(), await diskBytes()];
  for (let done = 0; done < tickets; done += 10_000) {
    await fill(client, "plain", 10_000);
    await workOff(client, "plain", 10_000);
  }
  const wal = (await walBytes()) - walBefore;
  // These tables only lend their space to a ticket on its way.
  await execute(databaseUrl, "vacuum full ticketq.waiting, ticketq.leases, ticketq.changes");
  return [
    atMost("A plain ticket's WAL", wal / tickets, 1450, "bytes"),
    atMost("Its disk once it has finished", ((await diskBytes()) - diskBefore) / tickets, 440, "bytes"),
  ];
}

/** The CPU time of the database's backends so far. It needs Linux, and a Postgres on this machine. */
async function postgresCpuMs(databaseUrl: string): Promise<number> {
  const text =
    "select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend'";
  const backends = await execute<{ pid: number }>(databaseUrl, text);
  return backends.reduce(
    (sum, { pid }) => sum + Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6,
    0,
  );
}

/** How long some work took, and the longest that `/healthz` had to wait meanwhile. */
async function timeBesideHealth(
  url: string,
  work: () => Promise<unknown>,
): Promise<{ ms: number; stallMs: number }> {
  const startedAt = performance.now();
  let ms: number | undefined;
  let stallMs = 0;
  const working = work().finally(() => {
    ms = performance.now() - startedAt;
  });
  while (ms === undefined) {
    const askedAt = performance.now();
    await (await fetch(new URL("/healthz", url))).text();
    stallMs = Math.max(stallMs, performance.now() - askedAt);
    await sleep(10);
  }
  await working;
  return { ms, stallMs };
}

async function idleQueues({ client, url, databaseUrl, replicas: [replica] }: Site): Promise<Finding[]> {
  for (let first = 0; first < 20_000; first += 500)
    await Promise.all(
      Array.from({ length: 500 }, (_, n) =>
        client.createTicket(ticketNumbered(n), { queue: `idle-${first + n}` }),
      ),
    );
  while ((await execute(databaseUrl, "select from ticketq.changes limit 1")).length > 0) await sleep(1000);
  // The pool closes the connections that it no longer needs, and their CPU time goes with them.
  await sleep(12_000);
  const before = await postgresCpuMs(databaseUrl);
  await sleep(10_000);
  const cpuShare = ((await postgresCpuMs(databaseUrl)) - before) / 10_000;
  const stats = await timeBesideHealth(url, () => client.allQueueStats());
  const metrics = await timeBesideHealth(url, async () => (await fetch(new URL("/metrics", url))).text());
  return [
    atMost("20,000 idle queues: Postgres's CPU", 100 * cpuShare, 3, "% of a core"),
    atMost("Their allQueueStats", stats.ms, 1000, "ms"),
    atMost("Their /metrics", metrics.ms, 10_000, "ms"),
    atMost("The longest stall during /metrics", metrics.stallMs, 250, "ms"),
    atMost("The replica's peak memory", replica?.peakRss() ?? 0, 400, "MB"),
  ];
}

/** What a ticket costs to keep, and a queue that does nothing. */
export async function costs(setup: Setup): Promise<Finding[]> {
  return [...(await withSite(setup, storage)), ...(await withSite(setup, idleQueues))];
}
