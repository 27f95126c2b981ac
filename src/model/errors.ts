import { formatPath, type InputPath, toPath } from "./input-path.ts";
import { recognizeCopies } from "./recognize-copies.ts";

/** Every reason for an error, under its code. docs/errors.md explains them to users. */
export const reasonsByCode = {
  BAD_USER_INPUT: [
    "INVALID_REQUEST",
    "INVALID_QUERY",
    "INVALID_VALUE",
    "MISSING_VALUE",
    "UNKNOWN_FIELD",
    "MISSING_FILTER",
    "TOO_LARGE",
    "CYCLE",
  ],
  UNAUTHENTICATED: ["INVALID_KEY", "INVALID_TOKEN", "TOKEN_EXPIRED"],
  FORBIDDEN: [
    "MISSING_ROLE",
    "QUEUE_NOT_ALLOWED",
    "GROUP_NOT_ALLOWED",
    "PRIORITY_NOT_ALLOWED",
    "FIELD_NOT_ALLOWED",
    "NOT_LOCAL",
  ],
  NOT_FOUND: ["TICKET_NOT_FOUND", "QUEUE_NOT_FOUND", "SCHEDULE_NOT_FOUND"],
  CONFLICT: [
    "KEY_IN_USE",
    "REQUEST_ID_REUSED",
    "TICKETS_GONE",
    "VERSION_MISMATCH",
    "QUEUE_NOT_EMPTY",
    "NAME_TAKEN",
    "RELEASE_TOO_OLD",
    "LEASE_LOST",
    "WRONG_STATE",
  ],
  QUEUE_FULL: ["QUEUE_FULL", "GROUP_FULL"],
  CURSOR_EXPIRED: ["EVENTS_GONE", "QUEUE_DELETED"],
  OVERLOADED: ["REPLICA_BUSY", "TOO_MANY_OPERATIONS", "SLOW_CONSUMER"],
  UNAVAILABLE: [
    "DATABASE_UNAVAILABLE",
    "DATABASE_READ_ONLY",
    "STATEMENT_TIMEOUT",
    "JWKS_UNAVAILABLE",
    "REPLICA_STOPPING",
    "CONNECTION_LOST",
    "NO_ANSWER",
    "CLIENT_CLOSED",
  ],
  INTERNAL_SERVER_ERROR: ["INTERNAL"],
} as const;

export type ErrorCode = keyof typeof reasonsByCode;
export type ErrorReason = (typeof reasonsByCode)[ErrorCode][number];

const errorCodes = Object.keys(reasonsByCode) as ErrorCode[];

interface Survivor {
  id: string;
  duplicate: boolean;
}

/** What a program can decide by, besides the code. The API sends these in an error's `extensions`. */
export interface ErrorFacts {
  reason: ErrorReason;
  /** The input at fault, if one is. */
  path?: InputPath | undefined;
  /** Whether the call changed anything. Null means that nobody can tell, so compare it with false. */
  applied: boolean | null;
  /** With TICKETS_GONE: the first call's tickets, and null for each that is gone. */
  tickets?: (Survivor | null)[] | undefined;
}

type Details = Partial<ErrorFacts> & ErrorOptions;

/** An error that the caller may see. Any other is masked. */
export class TicketqError extends Error {
  static {
    recognizeCopies(TicketqError, "TicketqError");
  }

  override readonly name = "TicketqError";
  readonly code: ErrorCode;
  readonly reason: ErrorReason;
  /** The `path` of the facts. graphql-js would take a property of that name for a place in its answer. */
  readonly inputPath: InputPath | undefined;
  readonly applied: boolean | null;
  readonly tickets: (Survivor | null)[] | undefined;

  constructor(code: ErrorCode, message: string, details: Details = {}) {
    super(message, details);
    this.code = code;
    this.reason = details.reason ?? reasonsByCode[code][0];
    this.inputPath = details.path;
    this.applied = details.applied === undefined ? false : details.applied;
    this.tickets = details.tickets;
  }

  /** A copy in which these differ. */
  with(changes: Partial<ErrorFacts>, message: string = this.message): TicketqError {
    const { code, reason, inputPath: path, applied, tickets, cause } = this;
    return new TicketqError(code, message, { reason, path, applied, tickets, cause, ...changes });
  }

  /** The same fault of an input that the caller knows by another path. */
  at(path: InputPath): TicketqError {
    const named = formatPath(this.inputPath ?? []);
    const rest = this.message.slice(named.length);
    return this.with({ path }, this.message.startsWith(named) ? formatPath(path) + rest : this.message);
  }
}

/** Unless the details say otherwise, the error says that nothing was changed. */
export function errorFor(reason: ErrorReason, message: string, details?: Details): TicketqError {
  const code = errorCodes.find((each) => reasonsByCode[each].some((known) => known === reason));
  return new TicketqError(code ?? "INTERNAL_SERVER_ERROR", message, { ...details, reason });
}

export function badInput(
  field: string | InputPath,
  problem: string,
  reason: (typeof reasonsByCode.BAD_USER_INPUT)[number] = "INVALID_VALUE",
): TicketqError {
  const path = toPath(field);
  return errorFor(reason, `${formatPath(path)} ${problem}.`, { path });
}

export function isErrorCode(value: unknown): value is ErrorCode {
  return errorCodes.some((code) => code === value);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is TicketqError {
  return error instanceof TicketqError && codes.includes(error.code);
}

export function hasReason(error: unknown, ...reasons: ErrorReason[]): error is TicketqError {
  return error instanceof TicketqError && reasons.includes(error.reason);
}

export function changedNothing(error: unknown): error is TicketqError {
  return error instanceof TicketqError && error.applied === false;
}

/** Whether a refused batch changed nothing, and might pass without one of its inputs. */
export function mayBeOneInputsFault(error: unknown): error is TicketqError {
  return changedNothing(error) && hasCode(error, "BAD_USER_INPUT", "CONFLICT", "QUEUE_FULL", "FORBIDDEN");
}

/** Rewords the refusal of a list of inputs for a caller who gave one `input`. */
export function aboutOneInput(error: unknown): unknown {
  if (!(error instanceof TicketqError) || error.inputPath?.[0] !== "inputs") return error;
  return error.at(["input", ...error.inputPath.slice(2)]);
}

/** Gives the error that ticketq.raise_error raised, if that is what this error of Postgres's is. */
export function raisedIn(cause: unknown): TicketqError | undefined {
  const { code, hint, message, detail = "{}" }: Record<string, unknown> = Object(cause);
  if (code !== "TQ000" || !isErrorCode(hint)) return undefined;
  return new TicketqError(hint, String(message), { ...JSON.parse(String(detail)), cause });
}
