import { type Expression, isExpression, type RawBuilder, sql } from "kysely";
import { installed } from "./installed-functions.ts";
import type { SqlType } from "./sql-types.ts";

/** One call of a database function, ready for `Database.call`. `row` exists only in the type. */
export interface FunctionCall<Row> {
  name: string;
  text: string;
  values: (Buffer | string | null)[];
  row?: Row;
}

/** Declares the type of a column that a function gives. A function that gives a single value names it `value`. */
export const column = <Value>(): Value => undefined as Value;

type Arguments<Takes> = { [Name in keyof Takes]: Takes[Name] extends SqlType<infer Value> ? Value : never };
type Operands<Takes> = { [Name in keyof Takes]: Arguments<Takes>[Name] | Expression<unknown> };

export interface DatabaseFunction<Takes, Row> {
  (args: Arguments<Takes>): FunctionCall<Row>;
  /** The call as a part of a Kysely query, where an argument may also be an expression. */
  expression(args: Operands<Takes>): RawBuilder<unknown>;
  /** A Kysely query for the call's rows. */
  query(args: Operands<Takes>): RawBuilder<Row>;
}

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, "_$&").toLowerCase();

/**
 * The one way to call a function of migrations/functions/. Arguments and columns go by name, in camel case here and
 * in snake case there, so their order never matters and a function may gain more of either.
 */
export function defineFunction<Takes extends Record<string, SqlType<never>>, Row extends object>(
  name: string,
  takes: Takes,
  gives: Row,
): DatabaseFunction<Takes, Row> {
  const parameters = Object.entries(takes) as [keyof Takes & string, SqlType<unknown>][];
  const columns = Object.keys(gives).map((key) => `"${snakeCase(key)}" as "${key}"`);
  const placeholders = parameters.map(([key], index) => `${snakeCase(key)} => $${index + 1}`);
  const text = `select ${columns} from ${installed(name)}(${placeholders}) as value`;

  function expression(args: Operands<Takes>): RawBuilder<unknown> {
    const operands = parameters.map(([key, encode]) => {
      const operand = args[key];
      return sql`${sql.raw(snakeCase(key))} => ${isExpression(operand) ? operand : encode(operand)}`;
    });
    return sql`${sql.raw(installed(name))}(${sql.join(operands)})`;
  }

  const call = (args: Arguments<Takes>): FunctionCall<Row> => ({
    name,
    text,
    values: parameters.map(([key, encode]) => encode(args[key])),
  });
  const query = (args: Operands<Takes>): RawBuilder<Row> =>
    sql`select ${sql.raw(columns.join())} from ${expression(args)} as value`;
  return Object.assign(call, { expression, query });
}
