import { sql } from "drizzle-orm";
import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres";
import { CamelCasePlugin, CompiledQuery, Kysely, PostgresDialect } from "kysely";
import type pg from "pg";
import type { Transaction } from "../../src/client/node.ts";

// These two are the lines that docs/transactions.md gives.
const fromKysely = (trx: Pick<Kysely<unknown>, "executeQuery">): Transaction => ({
  query: (text, values) => trx.executeQuery(CompiledQuery.raw(text, values)),
});

const fromDrizzle = (tx: Pick<NodePgDatabase, "execute">): Transaction => ({
  query: (text, [value]) => tx.execute(sql.join(text.split("$1").map(sql.raw), sql`${value}`)),
});

export type Transact = <T>(work: (transaction: Transaction) => Promise<T>) => Promise<T>;

/** For each library, a function that runs work in one of its transactions. */
export const libraries = {
  pg:
    (pool: pg.Pool): Transact =>
    async (work) => {
      const client = await pool.connect();
      try {
        await client.query("begin");
        const result = await work(client);
        await client.query("commit");
        return result;
      } catch (error) {
        await client.query("rollback");
        throw error;
      } finally {
        client.release();
      }
    },
  Kysely:
    (pool: pg.Pool): Transact =>
    (work) =>
      new Kysely<unknown>({ dialect: new PostgresDialect({ pool }), plugins: [new CamelCasePlugin()] })
        .transaction()
        .execute((trx) => work(fromKysely(trx))),
  Drizzle:
    (pool: pg.Pool): Transact =>
    (work) =>
      drizzle(pool).transaction((tx) => work(fromDrizzle(tx))),
};
