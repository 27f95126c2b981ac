import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { isErrorCode, TicketqError } from "../model/errors.ts";

/**
 * Lost connections, shutdowns, exhausted resources, system errors, a primary that became a standby, and sessions
 * ended for their age. The severity would be simpler, but pg gives it in the server's language.
 */
const outage = /^(08|53|57|58|XX|25006|25P03|25P04)/;

/** Whether Postgres turned the statement down, so that it surely changed nothing and the connection is sound. */
export function isRefusedStatement(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && !outage.test(error.code ?? "");
}

export function isRolledBack(error: unknown): boolean {
  return isRefusedStatement(error instanceof TicketqError ? error.cause : error);
}

/** Runs work again when it was undone to break a deadlock, or met a queue that is being reconfigured. */
export async function despiteLocks<T>(work: () => Promise<T>, pauseMs = 25): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isLockFailure(error)) throw error;
      await sleep(pauseMs);
    }
  }
}

export function isLockFailure(error: unknown): boolean {
  return error instanceof pg.DatabaseError && (error.code === "40P01" || error.code === "55P03");
}

/** Whether a prepared statement was refused because the columns of its result have changed since. */
export function isStalePlan(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === "0A000";
}

export function violates(error: unknown, constraint: string): boolean {
  return error instanceof pg.DatabaseError && error.constraint === constraint;
}

export function translateError(error: unknown, broken: boolean): unknown {
  if (broken) {
    const message = "The database is unavailable. A write may or may not have been applied.";
    return new TicketqError("UNAVAILABLE", message, { cause: error });
  }
  if (error instanceof pg.DatabaseError && error.code === "TQ000" && isErrorCode(error.hint)) {
    return new TicketqError(error.hint, error.message, { cause: error });
  }
  return error;
}

/** What a log may say of an error. Postgres quotes users' values in `detail` and `where`, so they stay out. */
export function describeError(error: unknown): { reason: string; stack?: string | undefined } {
  if (error instanceof TicketqError && error.cause) return { reason: describeError(error.cause).reason };
  if (error instanceof AggregateError) return describeError(error.errors[0]);
  return error instanceof Error ? { reason: error.message, stack: error.stack } : { reason: String(error) };
}
