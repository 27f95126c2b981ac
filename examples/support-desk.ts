// A support desk with three SLA tiers. Gold gets most of the agents' time, and bronze never starves.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "ticketq";
import { createClient } from "ticketq/client";

const dataDir = await mkdtemp(join(tmpdir(), "ticketq-example-"));
const server = await createServer({
  port: 0,
  logLevel: "error",
  dataDir,
  databaseUrl: process.env.DATABASE_URL,
});
const client = createClient({ url: server.url });

const minuteMs = 60_000;
const bands = [
  { name: "gold", maxPriority: 0, weight: 5, slaMs: 15 * minuteMs },
  { name: "silver", maxPriority: 1, weight: 3, slaMs: 60 * minuteMs },
  { name: "bronze", maxPriority: 2, weight: 1, slaMs: 480 * minuteMs },
];
await client.request(
  'mutation ($settings: QueueSettingsInput) { configureQueue(name: "desk", settings: $settings) { name } }',
  { settings: { bands, maxSize: 100, reserve: { size: 10, maxPriority: 0 } } },
);

for (const { name, maxPriority: priority } of bands) {
  const questions = Array.from({ length: 12 }, (_, n) => ({ name: `${name} question ${n + 1}`, priority }));
  await client.createTickets(questions, { queue: "desk" });
}

// The agents name no band, so the weights decide whose question is next.
const claims = await client.claimTickets({ queue: "desk", limit: 18 });
await client.completeTickets(claims.map(({ lease }) => ({ lease, result: "Answered." })));

const { queue } = await client.request<{
  queue: { bands: { name: string; waiting: number; breachingSla: boolean }[] };
}>('{ queue(name: "desk") { bands { name waiting breachingSla } } }');
for (const { name, waiting, breachingSla } of queue.bands) {
  const answered = claims.filter(({ ticket }) => ticket.name.startsWith(name)).length;
  console.log(`${name}: ${answered} answered, ${waiting} waiting, SLA ${breachingSla ? "breached" : "met"}`);
}

await client.close();
await server.close();
await rm(dataDir, { recursive: true });
