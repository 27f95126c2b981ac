import { CamelCasePlugin, Kysely, PostgresDialect, type PostgresPool } from "kysely";
import pg from "pg";
import type { Log } from "../model/log.ts";
import { Connection, type Session } from "./connection.ts";
import type { FunctionCall } from "./define-function.ts";
import { connectionError } from "./errors.ts";
import { fairShare, type InTurn } from "./fair-share.ts";
import { prepareSession } from "./session.ts";
import type { Tables } from "./tables.ts";
import { types } from "./types.ts";

/** Fixed text with parameters, prepared once on each connection. */
export interface Statement {
  name: string;
  text: string;
}

/** Each of `call`, `callAll` and `run` is a transaction of its own, and answers after the commit. */
export interface Database {
  /** Calls a database function, and gives its rows. */
  call<Row>(call: FunctionCall<Row>): Promise<Row[]>;
  /** Calls several in one round trip, in order. */
  callAll<Row>(calls: FunctionCall<Row>[]): Promise<Row[][]>;
  /** Lends out a connection of the pool, for work that must decide what to send only once it has one. */
  withConnection<T>(work: (connection: Connection) => Promise<T>): Promise<T>;
  /** For the few statements that run all the time, or that need a plan of their own. */
  run<Row extends object>(statement: Statement, values?: unknown[]): Promise<Row[]>;
  /** For all other statements. */
  kysely: Kysely<Tables>;
  /** Limits the reads and changes whose cost grows with what is stored. */
  inTurn: InTurn;
  /** Limits the reads that answer a repeated call or start a subscription, which must not wait behind those. */
  lookUp: InTurn;
  pool: pg.Pool;
  /** The same connections, for another Kysely instance. */
  kyselyPool: PostgresPool;
  embedded: boolean;
  close(): Promise<void>;
}

export function connect(config: pg.PoolConfig, log: Log, closeEmbedded?: () => Promise<void>): Database {
  const sessions = new WeakMap<object, Session>();
  const pool = new pg.Pool({
    ...config,
    types,
    async onConnect(client: pg.ClientBase): Promise<void> {
      // The query in progress gets the same error. Without a listener, it would also end the process.
      client.on("error", () => {});
      const watchdogConfig = closeEmbedded ? undefined : config;
      sessions.set(client, { pid: await prepareSession(client), preparedCalls: new Set(), watchdogConfig });
    },
  });
  pool.on("error", (error) => log.warn({ reason: error.message }, "an idle database connection broke"));

  async function checkOut(): Promise<Connection> {
    const client = await pool.connect().catch((error: unknown) => {
      throw connectionError(error);
    });
    return new Connection(client, sessions.get(client) as Session, log);
  }

  async function withConnection<T>(use: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await checkOut();
    try {
      return await use(connection);
    } finally {
      connection.release();
    }
  }

  const callAll = <Row>(calls: FunctionCall<Row>[]): Promise<Row[][]> =>
    withConnection((connection) => connection.callAll(calls)) as Promise<Row[][]>;

  // Kysely's type for a connection also has a cursor overload, which only its unused `stream` calls.
  const kyselyPool = { connect: checkOut, end: () => pool.end() } as unknown as PostgresPool;
  return {
    call: async (call) => (await callAll([call]))[0] ?? [],
    callAll,
    withConnection,
    run: async ({ name, text }, values = []) =>
      (await withConnection((connection) => connection.query(text, values, name))).rows,
    kysely: new Kysely<Tables>({
      dialect: new PostgresDialect({ pool: kyselyPool }),
      plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
    }).withSchema("ticketq"),
    // Few of these run at once, whatever the pool's size, since each may read 16 MiB before its size is known.
    inTurn: fairShare(Math.min(3, Math.ceil(pool.options.max / 3))),
    lookUp: fairShare(Math.min(2, Math.ceil(pool.options.max / 5))),
    pool,
    kyselyPool,
    embedded: closeEmbedded !== undefined,
    async close() {
      await pool.end();
      await closeEmbedded?.();
    },
  };
}

/** The row of a statement that always gives exactly one. */
export function onlyRow<Row>(rows: Row[] | undefined): Row {
  const row = rows?.[0];
  if (row === undefined) throw new Error("The statement gave no row.");
  return row;
}
