// Submits six slow jobs and awaits their results while three workers share them.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createServer } from "ticketq";
import { createClient } from "ticketq/client";

const dataDir = await mkdtemp(join(tmpdir(), "ticketq-example-"));
const server = await createServer({
  port: 0,
  logLevel: "error",
  dataDir,
  databaseUrl: process.env.DATABASE_URL,
});

// Each would be a process of its own, on any machine.
const workers = ["ada", "bo", "cy"].map((worker) => {
  const client = createClient({ url: server.url });
  client.work<number, string>(
    "squares",
    async ({ payload }, job) => {
      await job.progress("multiplying");
      await sleep(200, undefined, { signal: job.signal });
      return `${payload} squared is ${payload ** 2}, says ${worker}`;
    },
    { worker },
  );
  return client;
});

const caller = createClient({ url: server.url });
const tickets = await Promise.all(
  [1, 2, 3, 4, 5, 6].map((payload) => caller.createTicket({ name: "square", payload }, { queue: "squares" })),
);
for (const { id } of tickets) console.log(await caller.result<string>(id));

await Promise.all([caller, ...workers].map((client) => client.close()));
await server.close();
await rm(dataDir, { recursive: true });
