import { hasCode, isErrorCode, TicketqError } from "../../model/errors.ts";
import type { Answer } from "./document.ts";

export function errorIn({ errors }: Answer): TicketqError | undefined {
  const first = errors?.[0];
  if (!first) return undefined;
  const code = first.extensions?.code;
  return new TicketqError(isErrorCode(code) ? code : "INTERNAL_SERVER_ERROR", first.message, {
    cause: errors,
  });
}

/** `cause` is a socket's close event or error event. */
export function socketError(url: string, cause: unknown): TicketqError {
  const { code, reason, message, error }: Record<string, unknown> = Object(cause);
  if (code === 4403)
    return new TicketqError(
      "UNAUTHENTICATED",
      "The key is missing or wrong, or the server refuses this origin.",
    );
  const detail = message || Object(error).code || reason || code || "no reason given";
  const { host, pathname } = new URL(url);
  return new TicketqError("UNAVAILABLE", `The connection to ${host}${pathname} failed: ${detail}.`, {
    cause,
  });
}

export function isTransient(error: unknown): boolean {
  return hasCode(error, "UNAVAILABLE", "OVERLOADED");
}

/** The schema's mutation results are nullable, but null only beside an error. */
export function present<T>(value: T | null | undefined): T {
  if (value == null) throw new TicketqError("INTERNAL_SERVER_ERROR", "The answer is incomplete.");
  return value;
}
