// Uploads a document to the worker beside this file, shows its progress, and approves it.
import { createClient } from "ticketq/client";

const client = createClient({
  url: process.env.TICKETQ_URL ?? "http://127.0.0.1:4000/graphql",
  key: process.env.TICKETQ_KEY,
});

const { id } = await client.createTicket(
  { name: "contract", payload: "one|two|three" },
  { queue: "uploads" },
);

for await (const { childCounts } of client.ticketUpdates(id)) {
  const pages = Object.values(childCounts).reduce((sum, count) => sum + count);
  if (pages > 0) console.log(`${childCounts.completed} of ${pages} pages read`);
  if (pages > 0 && childCounts.completed === pages) break;
}

await client.signalTicket(id, "review", { approved: true });
console.log(await client.result(id));
await client.close();
