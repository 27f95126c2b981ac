import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import { WebSocket } from "ws";
import { type Finding, fill, type Setup, type Site, ticketNumbered, withSite } from "./site.ts";

const queue = "watched";

/** Opens a subscription on a socket of its own, and gives that socket once the server has it. */
async function subscriber(
  site: Site,
  after: string,
  fields: string,
  onEvent: () => void,
): Promise<WebSocket> {
  const client = createClient({
    url: site.url.replace("http", "ws"),
    webSocketImpl: WebSocket,
    retryAttempts: 0,
  });
  const connected = new Promise<unknown>((resolve) => client.on("connected", resolve));
  const query = `subscription ($after: String) { ticketEvents(queue: "${queue}", after: $after) { ${fields} } }`;
  client.subscribe({ query, variables: { after } }, { next: onEvent, error() {}, complete() {} });
  return (await connected) as WebSocket;
}

async function cursorOf({ client }: Site): Promise<string> {
  await fill(client, queue, 1);
  return (await client.request<{ eventCursor: string }>(`{ eventCursor(queue: "${queue}") }`)).eventCursor;
}

async function manySubscribers(site: Site): Promise<Finding> {
  const [subscribers, events] = [1000, 500];
  const after = await cursorOf(site);
  const sentAt: number[] = [];
  const delays: number[] = [];
  const sockets: WebSocket[] = [];
  while (sockets.length < subscribers) {
    let seen = 0;
    sockets.push(
      await subscriber(site, after, "kind ticketId", () =>
        delays.push(performance.now() - (sentAt[seen++] ?? 0)),
      ),
    );
  }
  await sleep(500);
  const startedAt = performance.now();
  const creates: Promise<unknown>[] = [];
  for (let n = 0; n < events; n++) {
    const dueAt = startedAt + 10 * n;
    if (dueAt > performance.now()) await sleep(dueAt - performance.now());
    sentAt.push(dueAt);
    creates.push(site.client.createTicket(ticketNumbered(n), { queue }));
  }
  await Promise.all(creates);
  for (let waits = 0; waits < 100 && delays.length < subscribers * events; waits++) await sleep(100);
  for (const socket of sockets) socket.terminate();
  const missed = subscribers * events - delays.length;
  const p99 = delays.sort((a, b) => a - b)[Math.floor(delays.length * 0.99)] ?? 0;
  return {
    what: "1,000 subscribers, 100 events a second",
    measured: `${missed} missed; p99 ${Math.round(p99)} ms`,
    target: "none missed; p99 under 250 ms",
    met: missed === 0 && p99 < 250,
  };
}

async function stalledSubscriber(site: Site): Promise<Finding> {
  const socket = await subscriber(site, await cursorOf(site), "cursor ticket { id payload }", () => {});
  await sleep(100);
  socket.pause();
  await fill(site.client, queue, 500_000);
  const peak = site.replicas[0]?.peakRss() ?? 0;
  socket.terminate();
  return {
    what: "memory with a subscriber stalled for 500,000 events",
    measured: `${Math.round(peak)} MB at its peak`,
    target: "400 MB",
    met: peak < 400,
  };
}

/** Counts the commits of the whole database, chores included, while claims wait. */
async function statementsWhileWaiting(site: Site, claims: number): Promise<number> {
  const commits = async (): Promise<number> => {
    const rows = await site.sql<{ n: string }>(
      "select xact_commit as n from pg_stat_database where datname = current_database()",
    );
    return Number(rows[0]?.n);
  };
  await fill(site.client, "elsewhere", 1);
  const waiting = Array.from({ length: claims }, () => site.client.claimTickets({ queue, waitMs: 20_000 }));
  // Postgres reports an idle backend's counts up to ten seconds late.
  await sleep(12_000);
  const before = await commits();
  await sleep(6000);
  const after = await commits();
  await Promise.all(waiting);
  return (after - before) / 6;
}

export async function watchers(setup: Setup): Promise<Finding[]> {
  const [one = 0, many = 0] = await Promise.all(
    [1, 5000].map((claims) => withSite(setup, (site) => statementsWhileWaiting(site, claims))),
  );
  return [
    // The counter is sampled, so the two may differ by a round of chores.
    {
      what: "5,000 waiting claims",
      measured: `${many.toFixed(0)} statements a second, against ${one.toFixed(0)}`,
      target: "no more than one causes",
      met: many <= one * 1.15,
    },
    await withSite(setup, manySubscribers),
    await withSite(setup, stalledSubscriber),
  ];
}
