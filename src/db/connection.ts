import type { Socket } from "node:net";
import type pg from "pg";
import { hasCode } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import type { FunctionCall } from "./define-function.ts";
import { describeError, isRefusedStatement, isStalePlan, statementError } from "./errors.ts";
import { Pipeline } from "./pipeline.ts";
import { watchStatement } from "./watchdog.ts";

/** What is known of a pooled connection for as long as it lives. */
export interface Session {
  /** The backend's process id, or undefined behind a pooler. A transaction pooler does not carry prepared statements. */
  pid: number | undefined;
  preparedCalls: Set<string>;
  /** How the watchdog can reach the same server. The embedded database needs none. */
  watchdogConfig: pg.ClientConfig | undefined;
}

/** Behind a pooler there is no backend to ask about, so only a time limit can end a statement that hangs. */
const pooledTimeoutMs = 120_000;

type Done<T> = (error: unknown, result?: T) => void;

/** A connection that has been checked out of the pool. It turns failures into ticketq's errors. */
export class Connection {
  readonly #client: pg.PoolClient;
  readonly #session: Session;
  readonly #log: Log;
  #spoilt = false;

  constructor(client: pg.PoolClient, session: Session, log: Log) {
    this.#client = client;
    this.#session = session;
    this.#log = log;
  }

  /** With a name, the statement is prepared. Kysely calls this too. */
  query(text: string, values: unknown[], name?: string): Promise<pg.QueryResult> {
    return this.#run(name, (prepare, query_timeout, done: Done<pg.QueryResult>) => {
      const query = { text, values, name: prepare ? name : undefined, query_timeout };
      this.#client.query(query, done);
    });
  }

  /** Gives the rows of each call. */
  callAll(calls: FunctionCall<unknown>[]): Promise<pg.QueryResultRow[][]> {
    return this.#run(calls[0]?.name, (prepare, timeoutMs, done: Done<pg.QueryResultRow[][]>) => {
      this.#client.query(
        new Pipeline(calls, prepare ? this.#session.preparedCalls : undefined, timeoutMs, done),
      );
    });
  }

  release(): void {
    this.#client.release(this.#spoilt);
  }

  async #run<T>(
    name: string | undefined,
    start: (prepare: boolean, timeoutMs: number | undefined, done: Done<T>) => void,
  ): Promise<T> {
    const { pid, watchdogConfig } = this.#session;
    const direct = pid !== undefined;
    // pg's own promise has a closure that V8 allocates in the old generation, where it would keep the rows alive.
    const send = (prepare: boolean): Promise<T> =>
      new Promise((resolve, reject) =>
        start(prepare, direct ? undefined : pooledTimeoutMs, (error, result) =>
          error ? reject(error) : resolve(result as T),
        ),
      );
    const stopWatching =
      direct && watchdogConfig
        ? watchStatement(watchdogConfig, pid, this.#client.connection.stream as Socket)
        : undefined;
    try {
      return await send(direct).catch((error: unknown) => {
        if (!direct || name === undefined || !isStalePlan(error)) throw error;
        // The statement did not run. It can run unprepared, and a new connection will prepare it afresh.
        this.#spoilt = true;
        return send(false);
      });
    } catch (error) {
      this.#spoilt ||= !isRefusedStatement(error);
      const thrown = statementError(error);
      if (hasCode(thrown, "UNAVAILABLE"))
        this.#log.warn({ statement: name, ...describeError(thrown) }, "a statement failed");
      throw thrown;
    } finally {
      stopWatching?.();
    }
  }
}
