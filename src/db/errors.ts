import pg from "pg";
import type { Cancellation } from "../model/caller.ts";
import { errorFor, hasCode, raisedIn, TicketqError } from "../model/errors.ts";
import { type RetryPolicy, retry } from "../model/retry.ts";

/**
 * Lost connections, shutdowns, exhausted resources, system errors, a primary that became a standby, and sessions
 * ended for their age. The severity would be simpler, but pg gives it in the server's language.
 */
const outage = /^(08|53|57P|58|XX|25006|25P03|25P04)/;

const hasState = (error: unknown, ...states: string[]): error is pg.DatabaseError =>
  error instanceof pg.DatabaseError && states.includes(error.code ?? "");

/** Whether Postgres turned the statement down, so that it surely changed nothing and the connection is sound. */
export function isRefusedStatement(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && !outage.test(error.code ?? "");
}

/** Whether a statement was rolled back because of its input, so that part of that input may succeed if sent alone. */
export function isRolledBack(error: unknown): boolean {
  if (!(error instanceof TicketqError)) return isRefusedStatement(error);
  return error.applied === false && error.code !== "UNAVAILABLE" && isRefusedStatement(error.cause);
}

/** Runs what follows a commit. Its errors say that the change was applied, so nothing takes them for a rollback. */
export async function afterCommit<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await retryOnLockConflict(work);
  } catch (cause) {
    const reason = cause instanceof TicketqError ? cause.reason : "INTERNAL";
    throw errorFor(reason, "The call failed after some or all of it had been applied.", {
      applied: true,
      cause,
    });
  }
}

export const lockConflictPauseMs = 25;

/** For work that was undone to break a deadlock, or that met a queue which is being reconfigured. */
export const onLockConflict: RetryPolicy = { when: isLockConflict, pauseMs: lockConflictPauseMs };

export const retryOnLockConflict = <T>(work: () => Promise<T>): Promise<T> => retry(work, onLockConflict);

/** For a subscription's reads. An outage delays a subscriber, and does not end its subscription. */
export function retryWhileUnavailable<T>(cancellation: Cancellation, read: () => Promise<T>): Promise<T> {
  return retry(read, {
    when: (error) => hasCode(error, "UNAVAILABLE"),
    pauseMs: 250,
    signals: [cancellation],
  });
}

export function isLockConflict(error: unknown): boolean {
  return hasState(error, "40P01", "55P03");
}

/** Whether a prepared statement was refused because the columns of its result have changed since. */
export function isStalePlan(error: unknown): boolean {
  return hasState(error, "0A000");
}

export function violates(error: unknown, constraint: string): boolean {
  return error instanceof pg.DatabaseError && error.constraint === constraint;
}

export function connectionError(cause: unknown): TicketqError {
  return errorFor("DATABASE_UNAVAILABLE", "The database is unavailable. Nothing was changed.", { cause });
}

/** Turns the failure of a statement into the error that its caller may see, if there is one. */
export function statementError(cause: unknown): unknown {
  if (hasState(cause, "25006"))
    return errorFor("DATABASE_READ_ONLY", "The database is read-only. Nothing was changed.", { cause });
  if (hasState(cause, "57014")) {
    const message =
      "The database cancelled the statement, as its statement_timeout does. Nothing was changed.";
    return errorFor("STATEMENT_TIMEOUT", message, { cause });
  }
  if (!isRefusedStatement(cause)) {
    const message = "The database is unavailable. A write may or may not have been applied.";
    return errorFor("DATABASE_UNAVAILABLE", message, { applied: null, cause });
  }
  return raisedIn(cause) ?? cause;
}

/** What a log may say of an error. Postgres quotes users' values in `detail` and `where`, so they stay out. */
export function describeError(error: unknown): { reason: string; stack?: string | undefined } {
  if (error instanceof TicketqError && error.cause) return { reason: describeError(error.cause).reason };
  if (error instanceof AggregateError) return describeError(error.errors[0]);
  return error instanceof Error ? { reason: error.message, stack: error.stack } : { reason: String(error) };
}
