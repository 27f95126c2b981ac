// An order and its ticket commit together, and so do a receipt and that ticket's completion. Needs DATABASE_URL.
import pg from "pg";
import { connect } from "ticketq";

const databaseUrl = process.env.DATABASE_URL;
const client = await connect({ databaseUrl });
const pool = new pg.Pool({ connectionString: databaseUrl });
await pool.query("create table example_orders (item text, has_receipt boolean default false)");

async function inTransaction<T>(work: (transaction: pg.PoolClient) => Promise<T>): Promise<T> {
  const connection = await pool.connect();
  try {
    await connection.query("begin");
    const result = await work(connection);
    await connection.query("commit");
    return result;
  } catch (error) {
    await connection.query("rollback");
    throw error;
  } finally {
    connection.release();
  }
}

client.work<string, string>("receipts", ({ payload: item }, job) =>
  inTransaction(async (transaction) => {
    await transaction.query("update example_orders set has_receipt = true where item = $1", [item]);
    return job.completeIn(transaction, `Wrote a receipt for the ${item}.`);
  }),
);

const order = (item: string) =>
  inTransaction(async (transaction) => {
    await transaction.query("insert into example_orders values ($1)", [item]);
    const { id } = await client.createTicket(
      { name: "receipt", payload: item },
      { queue: "receipts", transaction },
    );
    if (item === "piano") throw new Error("The piano is out of stock.");
    return id;
  });

await order("piano").catch((error: Error) => console.log("Rolled back:", error.message));
console.log("Committed:", await client.result<string>(await order("kettle")));

await client.close();
await pool.query("drop table example_orders");
await pool.end();
