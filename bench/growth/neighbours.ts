import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { createClient } from "../../dist/client/node.js";
import { type Finding, fill, type Setup, type Site, ticketNumbered, withSite } from "./site.ts";

const queue = "busy";

/** The longest that a call takes, when it is made again and again until the load has ended. */
async function slowestDuring(load: Promise<unknown>, call: () => Promise<unknown>): Promise<number> {
  let [running, slowest] = [true, 0];
  const stop = (): void => {
    running = false;
  };
  load.then(stop, stop);
  while (running) {
    const startedAt = performance.now();
    await call();
    slowest = Math.max(slowest, performance.now() - startedAt);
    await sleep(50);
  }
  return Math.round(slowest);
}

async function check({ url }: Site, path: string): Promise<void> {
  const { ok } = await fetch(new URL(path, url));
  if (!ok) throw new Error(`${path} did not answer 200.`);
}

async function batchToSubscribers(site: Site, fields: string): Promise<Finding> {
  const [subscribers, events] = [2000, 1000];
  await fill(site.client, queue, 1);
  const after = await site.client.eventCursor(queue);
  const query = `subscription { ticketEvents(queue: "${queue}", after: "${after}") { ${fields} } }`;
  // They read in a thread of their own, so that this one is free to time the replica.
  const readers = new Worker(new URL("subscribers.ts", import.meta.url), {
    workerData: { url: site.url, query, subscribers, events },
  });
  await once(readers, "message");
  await sleep(2000);

  const startedAt = performance.now();
  const delivered = once(readers, "message", { signal: AbortSignal.timeout(120_000) });
  await site.client.createTickets(
    Array.from({ length: events }, (_, n) => ticketNumbered(n)),
    { queue },
  );
  const healthMs = await slowestDuring(delivered, () => check(site, "/healthz"));
  await delivered.finally(() => readers.terminate());
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  const peak = Math.round(site.replicas[0]?.peakRss() ?? 0);
  return {
    what: `One create of 1,000, to 2,000 subscribers of \`${fields}\``,
    measured: `all delivered in ${seconds} s; ${peak} MB at its peak; /healthz within ${healthMs} ms`,
    target: "400 MB; 250 ms",
    met: peak < 400 && healthMs < 250,
  };
}

const floods: Record<string, string> = {
  "a day's history": `{ queue(name: "${queue}") { history(minutes: 1440) { at created served } } }`,
  "a filter by name": `{ tickets(queue: "${queue}", where: { name: "rare" }) { nodes { id } } }`,
  "a cancel by name": `mutation { cancelTickets(queue: "${queue}", state: WAITING, where: { name: "rare" }) { count } }`,
};

async function floodsFromOneKey(site: Site): Promise<Finding[]> {
  const { client, url } = site;
  await fill(client, queue, 300_000);
  const { secret } = await client.createApiKey({ name: "flood", roles: ["ADMIN"] });
  const flooder = createClient({ url, key: secret, timeoutMs: 300_000 });
  const findings: Finding[] = [];
  for (const [name, query] of Object.entries(floods)) {
    const load = Promise.all(Array.from({ length: 600 }, () => flooder.request(query).then(() => {})));
    const [createMs, listMs] = await Promise.all([
      slowestDuring(load, () => client.createTicket({ name: "mine" }, { queue: "quiet" })),
      slowestDuring(load, () => client.tickets({ queue: "quiet", first: 10 })),
      slowestDuring(load, () => check(site, "/readyz")),
      load,
    ]);
    findings.push({
      what: `600 calls at once for ${name}, over 300,000 tickets`,
      measured: `another key's slowest create ${createMs} ms, and list ${listMs} ms`,
      target: "250 ms; a second; /readyz stays 200",
      met: createMs < 250 && listMs < 1000,
    });
  }
  await flooder.close();
  return findings;
}

/** What one caller's heavy use costs the others. */
export async function neighbours(setup: Setup): Promise<Finding[]> {
  return [
    await withSite(setup, (site) => batchToSubscribers(site, "cursor kind ticketId")),
    await withSite(setup, (site) => batchToSubscribers(site, "kind ticket { name payload }")),
    ...(await withSite(setup, floodsFromOneKey, { locked: true })),
  ];
}
