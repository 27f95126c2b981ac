const errorCodes = [
  "BAD_USER_INPUT",
  "UNAUTHENTICATED",
  "FORBIDDEN",
  "NOT_FOUND",
  "CONFLICT",
  "QUEUE_FULL",
  "CURSOR_EXPIRED",
  "OVERLOADED",
  "UNAVAILABLE",
  "INTERNAL_SERVER_ERROR",
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** An error that the caller may see. Any other is masked. */
export class TicketqError extends Error {
  override readonly name = "TicketqError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function badInput(field: string, problem: string): TicketqError {
  return new TicketqError("BAD_USER_INPUT", `${field} ${problem}.`);
}

export function isErrorCode(value: unknown): value is ErrorCode {
  return errorCodes.some((code) => code === value);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is TicketqError {
  return error instanceof TicketqError && codes.includes(error.code);
}

export const othersStored = "The other inputs were stored.";

/** These refusals changed nothing, unless they say so. A conflict over the requestId means an earlier try committed. */
export function mayBeOneInputsFault(error: unknown): error is TicketqError {
  return (
    hasCode(error, "BAD_USER_INPUT", "CONFLICT", "QUEUE_FULL", "FORBIDDEN") &&
    !error.message.startsWith("requestId") &&
    !error.message.endsWith(othersStored)
  );
}
