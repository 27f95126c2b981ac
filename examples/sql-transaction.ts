// Enqueues inside a SQL transaction: the ticket exists only if the order does. Needs DATABASE_URL.
import pg from "pg";
import { createServer } from "ticketq";
import { createClient } from "ticketq/client";

const databaseUrl = process.env.DATABASE_URL;
if (!databaseUrl) throw new Error("Set DATABASE_URL to a Postgres database.");
const server = await createServer({ port: 0, logLevel: "error", databaseUrl });
const client = createClient({ url: server.url });
client.work<{ item: string }, string>("receipts", ({ payload }) => `Sent a receipt for the ${payload.item}.`);

const db = new pg.Client(databaseUrl);
await db.connect();
await db.query("create temporary table orders (item text)");

async function order(item: string, ending: "commit" | "rollback"): Promise<string> {
  await db.query("begin");
  await db.query("insert into orders values ($1)", [item]);
  const { rows } = await db.query(
    "select ticketq.create_ticket(name => 'receipt', queue => 'receipts', payload => $1) as id",
    [JSON.stringify({ item })],
  );
  await db.query(ending);
  return rows[0].id;
}

console.log("Rolled back:", await client.ticket(await order("piano", "rollback")));
console.log("Committed:", await client.result<string>(await order("kettle", "commit")));

await db.end();
await client.close();
await server.close();
