// A worker process. It prints everything that it is told, as entries of the journal.

import { setTimeout as sleep } from "node:timers/promises";
import { type Client, connect } from "ticketq";
import { workOnFlows } from "./flows.ts";
import type { Completion } from "./journal.ts";

const { DATABASE_URL: databaseUrl, URLS, OLD_CLIENT } = process.env;
const client: Client = databaseUrl
  ? await connect({ databaseUrl, logLevel: "error" })
  : (await import(OLD_CLIENT ?? "ticketq/client")).createClient({ url: URLS!.split(" "), heartbeatMs: 1000 });

async function work(queue: string, limit: number): Promise<void> {
  const claims = await client.claimTickets<number>({ queue, limit, waitMs: 1000, leaseMs: 1500 });
  // One first attempt in fifty fails, so that retries are in play too.
  const failing = claims.filter(({ ticket }) => ticket.payload % 50 === 0 && ticket.attempt === 1);
  // Where there is a time limit, a few others hang until it is up.
  const hanging = claims.filter(
    ({ ticket }) => ticket.timeoutMs && ticket.payload % 97 === 0 && ticket.attempt === 1,
  );
  const passing = claims.filter((claim) => !failing.includes(claim) && !hanging.includes(claim));
  if (failing.length > 0)
    await client.failTickets(failing.map(({ lease }) => ({ lease, message: "planned", retryInMs: 20 })));
  if (passing.length === 0) return;
  const results = await client.completeTickets(
    passing.map(({ lease, ticket }) => ({ lease, result: ticket.attempt })),
  );
  const told = passing.map(
    ({ ticket }, n): Completion => [ticket.payload, ticket.attempt, results[n]!.outcome === "OK"],
  );
  console.log(JSON.stringify(told));
}

console.log('"listening"');
for (const [queue, limit] of [
  ["plain", 200],
  ["plain", 200],
  ["plain", 1],
  ["limited", 20],
  ["limited", 20],
  ["fair", 50],
  ["strict", 50],
] as const) {
  void (async () => {
    for (;;) await work(queue, limit).catch(() => sleep(100));
  })();
}

if (!OLD_CLIENT) {
  workOnFlows(client, (run) => console.log(JSON.stringify(run)));
  client.work("debounced", () => sleep(20), { concurrency: 4, leaseMs: 1500, onError() {} });
}
