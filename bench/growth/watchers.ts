import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import { WebSocket } from "ws";
import { median } from "../median.ts";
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
    target: "none missed; p99 under 100 ms",
    met: missed === 0 && p99 < 100,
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

/** Counts the claim statements that pass a proxy in five seconds, once all the claims wait. */
async function statementsWhileWaiting(setup: Setup, claims: number): Promise<number> {
  const postgresUrl = new URL(setup.postgresUrl);
  const { hostname, port } = postgresUrl;
  let statements = 0;
  const proxy = createServer((replica) => {
    replica.on("data", (bytes) => bytes.includes("claim_tickets") && statements++);
    pipeline(replica, connect(Number(port || 5432), hostname), replica, () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  postgresUrl.host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return withSite({ ...setup, postgresUrl: postgresUrl.href }, async ({ client }) => {
    const waiting = Array.from({ length: claims }, () => client.claimTickets({ queue, waitMs: 9000 }));
    await sleep(3000);
    const before = statements;
    await sleep(5000);
    const counted = statements - before;
    await Promise.all(waiting);
    return counted;
  }).finally(() => proxy.close());
}

/** How long a thousand watchers, spread along a line of 20,000, take to hear that it moved. */
async function positionWatchers({ client, url }: Site): Promise<Finding> {
  const inputs = Array.from({ length: 10_000 }, (_, n) => ticketNumbered(n));
  await fill(client, queue, 10_000);
  const watched = (await client.createTickets(inputs, { queue })).filter((_, n) => n % 100 >= 90);
  const socket = createClient({ url: url.replace("http", "ws"), webSocketImpl: WebSocket });
  let updates = 0;
  for (const { id } of watched) {
    const query = "subscription ($id: ID!) { ticketUpdates(id: $id) { position } }";
    socket.subscribe({ query, variables: { id } }, { next: () => updates++, error() {}, complete() {} });
  }
  const delays: number[] = [];
  for (let round = 1; round <= 10; round++) {
    const startedAt = performance.now();
    if (round > 1) await client.createTicket({ name: "urgent", priority: -1 }, { queue });
    while (updates < round * watched.length && performance.now() - startedAt < 5000) await sleep(2);
    delays.push(performance.now() - startedAt);
  }
  await socket.dispose();
  const ms = median(delays);
  return {
    what: "1,000 position watchers",
    measured: `all told in ${Math.round(ms)} ms`,
    target: "a second",
    met: ms < 1000,
  };
}

export async function watchers(setup: Setup): Promise<Finding[]> {
  const [one = 0, many = 0] = await Promise.all(
    [1, 5000].map((claims) => statementsWhileWaiting(setup, claims)),
  );
  return [
    {
      what: "5,000 waiting claims",
      measured: `${many} statements in five seconds, against ${one}`,
      target: "no more than one causes",
      met: many <= one,
    },
    await withSite(setup, positionWatchers),
    await withSite(setup, manySubscribers),
    await withSite(setup, stalledSubscriber),
  ];
}
