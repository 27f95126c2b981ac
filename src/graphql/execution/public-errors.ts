import { GraphQLError } from "graphql";
import { type ErrorCode, TicketqError } from "../../model/errors.ts";

const maxMessageLength = 600;

/** graphql-js quotes a bad variable in full, and it may be megabytes. The field and the reason come last. */
function shorten(message: string): string {
  if (message.length <= maxMessageLength) return message;
  return `${message.slice(0, maxMessageLength / 3)}…${message.slice((-2 * maxMessageLength) / 3)}`.toWellFormed();
}

function coded(error: GraphQLError, code: ErrorCode, message: string): GraphQLError {
  const result = new GraphQLError(shorten(message), { path: error.path, extensions: { code } });
  return Object.assign(result, { locations: error.locations });
}

/** An error in the query or its variables. */
export function requestError(error: GraphQLError): GraphQLError {
  return coded(error, "BAD_USER_INPUT", error.message);
}

/** Gives whatever was thrown a code. What ticketq did not mean to say is reported and masked. */
export function publicError(thrown: unknown, report: (error: unknown) => void): GraphQLError {
  const located =
    thrown instanceof Error && thrown.name === "GraphQLError" ? (thrown as GraphQLError) : undefined;
  const error = located ?? new GraphQLError("");
  const cause = located?.originalError ?? thrown;
  if (cause instanceof TicketqError) return coded(error, cause.code, cause.message);
  // A null variable given for a required argument is found only when its field runs.
  if (located && (!located.path || /^Argument "/.test(located.message))) return requestError(located);
  report(cause);
  return coded(
    error,
    "INTERNAL_SERVER_ERROR",
    "Something went wrong in the server. Its log has the details.",
  );
}
