import {
  type ErrorFacts,
  type ErrorReason,
  errorFor,
  hasCode,
  isErrorCode,
  TicketqError,
} from "../../model/errors.ts";
import type { Answer } from "./document.ts";

/** The first error of an answer. What it says was applied goes for the whole operation, not only its own field. */
export function errorIn({ data, errors = [] }: Answer): TicketqError | undefined {
  const [first] = errors;
  if (!first) return undefined;
  const { code, ...facts }: Partial<ErrorFacts> & { code?: unknown } = first.extensions ?? {};
  const verdicts = errors.map(({ extensions }) => extensions?.applied);
  const someApplied = verdicts.includes(true) || Object.values(data ?? {}).some((value) => value !== null);
  const applied = someApplied || (verdicts.every((verdict) => verdict === false) ? false : null);
  return new TicketqError(isErrorCode(code) ? code : "INTERNAL_SERVER_ERROR", first.message, {
    ...facts,
    applied,
    cause: errors,
  });
}

/** `cause` is a socket's close event or error event. */
export function socketError(url: string, cause: unknown): TicketqError {
  const { code, reason, message, error }: Record<string, unknown> = Object(cause);
  const [, tokenReason, tokenMessage = ""] =
    /^(INVALID_TOKEN|TOKEN_EXPIRED): (.*)/s.exec(String(reason)) ?? [];
  if (code === 4403 && tokenReason) return errorFor(tokenReason as ErrorReason, tokenMessage);
  if (code === 4403)
    return errorFor("INVALID_KEY", "The key is missing or wrong, or the server refuses this origin.");
  const detail = message || Object(error).code || reason || code || "no reason given";
  const { host, pathname } = new URL(url);
  return errorFor("CONNECTION_LOST", `The connection to ${host}${pathname} failed: ${detail}.`, { cause });
}

export function isTransient(error: unknown): error is TicketqError {
  return hasCode(error, "UNAVAILABLE", "OVERLOADED");
}

/** The schema's mutation results are nullable, but null only beside an error. */
export function present<T>(value: T | null | undefined): T {
  if (value == null) throw errorFor("INTERNAL", "The answer is incomplete.", { applied: null });
  return value;
}

/** The error of a try that changed nothing, for a call whose earlier try may have. */
export function afterLostAnswer(error: TicketqError): TicketqError {
  return error.with({ applied: null }, `${error.message} An earlier try may have been applied.`);
}
