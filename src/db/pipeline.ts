import type pg from "pg";
import type { FunctionCall } from "./define-function.ts";
import { types } from "./types.ts";

type Done = (error: unknown, results?: pg.QueryResultRow[][]) => void;

/**
 * Sends several statements in one round trip and one transaction, with one Sync message after the last. pg's own
 * queries each end in a Sync, so this uses its interface for custom ones, as pg-cursor does.
 */
export class Pipeline implements pg.Submittable {
  /** pg wraps this to enforce `query_timeout`. */
  callback: Done;
  readonly query_timeout: number | undefined;
  readonly #statements: FunctionCall<unknown>[];
  readonly #prepared: Set<string> | undefined;
  readonly #results: pg.QueryResultRow[][] = [];
  #columns: { name: string; parse(text: string): unknown }[] = [];

  /** `prepared` holds the names that this connection has prepared. Without it, nothing is prepared. */
  constructor(
    statements: FunctionCall<unknown>[],
    prepared: Set<string> | undefined,
    timeoutMs: number | undefined,
    done: Done,
  ) {
    this.#statements = statements;
    this.#prepared = prepared;
    this.query_timeout = timeoutMs;
    this.callback = done;
  }

  submit(connection: pg.Connection): void {
    connection.stream.cork();
    const parsed = new Set<string>();
    // All values are sent before anything runs, so that a replica which freezes halfway holds no locks.
    for (const [index, { name: functionName, text, values }] of this.#statements.entries()) {
      const name = this.#prepared ? `call ${functionName}` : "";
      if (name === "" || !(this.#prepared?.has(functionName) || parsed.has(name))) {
        // A round trip that failed may have prepared it.
        if (name !== "") connection.close({ type: "S", name }, true);
        connection.parse({ name, text, types: [] }, true);
        parsed.add(name);
      }
      connection.bind({ portal: `p${index}`, statement: name, values }, true);
    }
    for (const index of this.#statements.keys()) {
      connection.describe({ type: "P", name: `p${index}` }, true);
      connection.execute({ portal: `p${index}` }, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.#columns = fields.map(({ name, dataTypeID }) => ({ name, parse: types.getTypeParser(dataTypeID) }));
    this.#results.push([]);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: pg.QueryResultRow = {};
    for (const [index, { name, parse }] of this.#columns.entries()) {
      const text = fields[index];
      row[name] = text == null ? null : parse(text);
    }
    this.#results.at(-1)?.push(row);
  }

  handleCommandComplete(): void {}

  handleError(error: unknown): void {
    this.callback(error);
  }

  handleReadyForQuery(): void {
    for (const { name } of this.#statements) this.#prepared?.add(name);
    this.callback(null, this.#results);
  }
}
