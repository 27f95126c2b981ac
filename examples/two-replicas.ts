// Two replica processes share one Postgres, and so one line of tickets. Run it with `npm run demo`.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { postgresBindir, startPostgres } from "../test/support/postgres-cluster.ts";

interface Ticket {
  id: string;
  name: string;
}

interface TicketEvent {
  kind: string;
  ticket: Ticket;
}

const command = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const queue = `demo-${randomUUID().slice(0, 8)}`;
const key = randomUUID();
const authorization = `Bearer ${key}`;

/** What has been started, to be stopped in reverse. */
const stops: (() => unknown)[] = [];
let stopped: Promise<void> | undefined;

function stopAll(): Promise<void> {
  stopped ??= (async () => {
    while (stops.length > 0) await stops.pop()?.();
  })();
  return stopped;
}

async function findDatabase(): Promise<string> {
  if (process.env.DATABASE_URL) {
    console.log(`Using the Postgres at DATABASE_URL, in the queue ${queue}`);
    return process.env.DATABASE_URL;
  }
  if (!postgresBindir()) {
    throw new Error(
      "Two replicas need a Postgres server, 15 or later. Set DATABASE_URL, or install Postgres and put pg_config on the PATH.\nFor one replica, `npm start` needs neither.",
    );
  }
  const starting = startPostgres();
  stops.push(() => starting.then((cluster) => cluster.stop()).catch(() => {}));
  console.log(`Using a throwaway Postgres, in the queue ${queue}`);
  return (await starting).url;
}

/** Gives the replica's URL once it listens. */
function startReplica(databaseUrl: string): Promise<string> {
  const child = spawn(
    process.execPath,
    [command, "serve", "--host=127.0.0.1", "--port=0", "--log-level=info"],
    {
      env: { ...process.env, DATABASE_URL: databaseUrl, TICKETQ_ADMIN_KEY: key },
    },
  );
  const exited = once(child, "close");
  stops.push(() => child.kill() && exited);
  let complaint = "";
  child.stderr.on("data", (text) => {
    complaint += text;
  });
  return new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      const { msg, url } = JSON.parse(line);
      if (msg === "listening") resolve(url);
    });
    exited.then(() => reject(new Error(`A replica did not start.\n${complaint.trim()}`)), reject);
  });
}

/** Runs an operation over HTTP, and gives the value of its one field. */
async function call<Value>(url: string, query: string, variables = {}): Promise<Value> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", authorization },
    body: JSON.stringify({ query, variables: { queue, ...variables } }),
  });
  const { data, errors } = await response.json();
  if (errors) throw new Error(errors[0].message);
  return Object.values(data)[0] as Value;
}

/** Collects the next events over a WebSocket. With a cursor, none is lost while the socket connects. */
async function watch(url: string, after: string, count: number): Promise<TicketEvent[]> {
  const client = createClient({
    url: url.replace("http", "ws"),
    webSocketImpl: WebSocket,
    connectionParams: { authorization },
    retryAttempts: 0,
  });
  const query = `subscription ($queue: String!, $after: String) {
    ticketEvents(queue: $queue, after: $after) { kind ticket { id name } }
  }`;
  const results = client.iterate<{ ticketEvents: TicketEvent }>({ query, variables: { queue, after } });
  const events: TicketEvent[] = [];
  for await (const { data, errors } of results) {
    if (!data) throw new Error(errors?.[0]?.message);
    if (events.push(data.ticketEvents) === count) break;
  }
  return events;
}

const names = (tickets: Ticket[]): string => tickets.map((ticket) => ticket.name).join("  ");

async function play(): Promise<void> {
  const databaseUrl = await findDatabase();
  const [first, second] = await Promise.all([startReplica(databaseUrl), startReplica(databaseUrl)]);
  const replicas = [first, second];
  const label = (url: string): string => `replica ${replicas.indexOf(url) + 1}`;
  for (const url of replicas) console.log(`  ${label(url)}  ${url}`);

  const arrivals = [
    [first, { name: "T-S1-P2", priority: 2 }],
    [second, { name: "T-S2-P1", priority: 1 }],
    [second, { name: "T-S2-P2", priority: 2 }],
    [first, { name: "T-S1-P1", priority: 1 }],
    [first, { name: "T-S1-P3", priority: 3 }],
  ] as const;

  const after = await call<string>(first, "query ($queue: String!) { eventCursor(queue: $queue) }");
  const watching = Promise.all(replicas.map((url) => watch(url, after, 2 * arrivals.length)));
  // Its failure is reported where it is awaited, below.
  watching.catch(() => {});

  console.log("\nCreate five tickets (S is the replica, P the priority)");
  for (const [url, input] of arrivals) {
    const { id, name } = await call<Ticket>(
      url,
      "mutation ($queue: String!, $input: TicketInput!) { createTicket(queue: $queue, input: $input) { id name } }",
      { input },
    );
    console.log(`  ${label(url)}  ${name}  ${id}`);
  }

  console.log("\nList them: lowest priority number first, then first come");
  for (const url of replicas) {
    const { nodes } = await call<{ nodes: Ticket[] }>(
      url,
      "query ($queue: String!) { tickets(queue: $queue) { nodes { id name } } }",
    );
    console.log(`  ${label(url)}  ${names(nodes)}`);
  }

  console.log("\nDrain them: each is handed out once");
  for (const url of [second, first]) {
    const taken = await call<Ticket[]>(
      url,
      "mutation ($queue: String!) { drainTickets(queue: $queue) { id name } }",
    );
    console.log(`  ${label(url)}  ${names(taken) || "(nothing left)"}`);
  }

  console.log("\nWhat a WebSocket subscriber on each replica saw");
  console.log(`  ${replicas.map(label).join(" ".repeat(10))}`);
  const seen = await watching;
  for (let row = 0; row < 2 * arrivals.length; row++) {
    console.log(`  ${seen.map((events) => `${events[row]?.kind} ${events[row]?.ticket.name}`).join("    ")}`);
  }
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopAll().then(() => process.exit(1)));

try {
  await play();
} catch (error) {
  if (!stopped) console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await stopAll();
}
