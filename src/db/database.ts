import type { Socket } from "node:net";
import { CamelCasePlugin, Kysely, PostgresDialect, type PostgresPoolClient } from "kysely";
import pg from "pg";
import { hasCode } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { type CallFunction, type Connection, carpool } from "./carpool.ts";
import { connectionError, describeError, isRefusedStatement, isStalePlan, statementError } from "./errors.ts";
import { fairShare, type InTurn } from "./fair-share.ts";
import { prepareSession } from "./session.ts";
import type { Tables } from "./tables.ts";
import { types } from "./types.ts";
import { watchStatement } from "./watchdog.ts";

/** Fixed text with parameters, prepared once on each connection. */
export interface Statement {
  name: string;
  text: string;
}

export interface Database {
  /** Runs one statement in a transaction of its own, and answers after the commit. */
  run<Row extends object>(statement: Statement, values?: unknown[]): Promise<Row[]>;
  call: CallFunction;
  /** For reads and changes whose cost grows with what is stored. */
  inTurn: InTurn;
  /** For the reads that answer a repeated call or start a subscription, which must not wait behind those. */
  lookUp: InTurn;
  kysely: Kysely<Tables>;
  pool: pg.Pool;
  embedded: boolean;
  close(): Promise<void>;
}

/** Behind a pooler there is no backend to ask about, so only time can end a statement that hangs. */
const pooledTimeoutMs = 120_000;

export function connect(config: pg.PoolConfig, log: Log, closeEmbedded?: () => Promise<void>): Database {
  // A transaction pooler does not carry named statements. Plans inside functions are cached either way.
  const directPids = new WeakMap<object, number | undefined>();
  const pool = new pg.Pool({
    ...config,
    types,
    async onConnect(client: pg.ClientBase): Promise<void> {
      // The query in progress gets the same error; without a listener it would end the process.
      client.on("error", () => {});
      directPids.set(client, await prepareSession(client));
    },
  });
  pool.on("error", (error) => log.warn({ reason: error.message }, "an idle database connection broke"));

  async function checkOut(): Promise<Connection> {
    const client = await pool.connect().catch((error: unknown) => {
      throw connectionError(error);
    });
    const pid = directPids.get(client);
    let broken = false;
    let stale = false;
    return {
      async query(text, values, name) {
        const watched = pid !== undefined && !closeEmbedded;
        const stopWatching = watched
          ? watchStatement(config, pid, client.connection.stream as Socket)
          : undefined;
        try {
          if (pid === undefined) return await send(client, { text, values, query_timeout: pooledTimeoutMs });
          try {
            return await send(client, { text, values, name });
          } catch (error) {
            if (name === undefined || !isStalePlan(error)) throw error;
            // The statement did not run. It can run unprepared, and a new connection will prepare it afresh.
            stale = true;
            return await send(client, { text, values });
          }
        } catch (error) {
          broken ||= !isRefusedStatement(error);
          const thrown = statementError(error);
          if (hasCode(thrown, "UNAVAILABLE"))
            log.warn({ statement: name, ...describeError(thrown) }, "a statement failed");
          throw thrown;
        } finally {
          stopWatching?.();
        }
      },
      release: () => client.release(broken || stale),
    };
  }

  const dialect = new PostgresDialect({
    // Kysely's type also has a cursor overload, which only its unused `stream` calls.
    pool: { connect: checkOut as unknown as () => Promise<PostgresPoolClient>, end: () => pool.end() },
  });
  return {
    async run<Row extends object>({ name, text }: Statement, values: unknown[] = []): Promise<Row[]> {
      const connection = await checkOut();
      try {
        return (await connection.query(text, values, name)).rows;
      } finally {
        connection.release();
      }
    },
    call: carpool(checkOut),
    // Few, whatever the pool, since each may read 16 MiB before its size is known.
    inTurn: fairShare(Math.min(3, Math.ceil(pool.options.max / 3))),
    lookUp: fairShare(Math.min(2, Math.ceil(pool.options.max / 5))),
    kysely: new Kysely<Tables>({
      dialect,
      plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
    }).withSchema("ticketq"),
    pool,
    embedded: closeEmbedded !== undefined,
    async close() {
      await pool.end();
      await closeEmbedded?.();
    },
  };
}

/** pg's own promise has a closure that V8 allocates in the old generation, where it keeps the rows alive. */
function send(
  client: pg.PoolClient,
  query: pg.QueryConfig & { query_timeout?: number },
): Promise<pg.QueryResult> {
  return new Promise((resolve, reject) => {
    client.query(query, (error, result) => (error ? reject(error) : resolve(result)));
  });
}

/** The row of a statement that always gives exactly one. */
export function onlyRow<Row>(rows: Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("The statement gave no row.");
  return row;
}
