// Three tenants share one queue of exports. One of them floods it, one pays for a larger share, and one gets a 429.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "ticketq";
import { createClient, RetryLater } from "ticketq/client";

const dataDir = await mkdtemp(join(tmpdir(), "ticketq-example-"));
const server = await createServer({
  port: 0,
  logLevel: "error",
  dataDir,
  databaseUrl: process.env.DATABASE_URL,
});
const client = createClient({ url: server.url });
const queue = "exports";

await client.configureQueue(queue, { ordering: "FAIR", groupMaxSize: 5000 });
await client.configureGroup(queue, "gold", { weight: 2 });

const exportsFor = (group: string, count: number): { name: string; group: string }[] =>
  Array.from({ length: count }, (_, n) => ({ name: `${group} ${n + 1}`, group }));
await client.createTickets(exportsFor("flood", 5000), { queue });
await client.createTickets(exportsFor("throttled", 100), { queue });
const gold = await client.createTickets(exportsFor("gold", 6), { queue });
await client
  .createTickets(exportsFor("flood", 1), { queue })
  .catch((error: Error) => console.log(error.message));

const served: string[] = [];
const pool = client.work(queue, ({ name, group }) => {
  if (group === "throttled") throw new RetryLater(60_000, { pause: "GROUP" });
  served.push(name);
});
await Promise.all(gold.map(({ id }) => client.result(id)));
await pool.stop();

console.log(served.slice(0, 9).join(", "));
const throttled = await client.group(queue, "throttled");
console.log(`throttled is ${throttled?.paused ? "paused" : "running"}, with ${throttled?.waiting} waiting`);

await client.close();
await server.close();
await rm(dataDir, { recursive: true });
