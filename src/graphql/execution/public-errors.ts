import { GraphQLError } from "graphql";
import { errorFor, TicketqError } from "../../model/errors.ts";

const maxMessageLength = 600;

/** graphql-js quotes a bad value in full, and it may be megabytes. The field and the reason come last. */
function shorten(message: string): string {
  if (message.length <= maxMessageLength) return message;
  return `${message.slice(0, maxMessageLength / 3)}…${message.slice((-2 * maxMessageLength) / 3)}`.toWellFormed();
}

/** An error as the API sends it. `located` says where in the document and in the answer it arose. */
export function toGraphQLError(error: TicketqError, located?: GraphQLError): GraphQLError {
  const { code, reason, inputPath: path, applied, tickets } = error;
  const extensions = { code, reason, ...(path && { path }), applied, ...(tickets && { tickets }) };
  const result = new GraphQLError(shorten(error.message), { path: located?.path, extensions });
  return Object.assign(result, { locations: located?.locations });
}

export const invalidQuery = ({ message }: GraphQLError): TicketqError => errorFor("INVALID_QUERY", message);

/** Gives whatever was thrown a code. What ticketq did not mean to say is reported and masked. */
export function publicError(thrown: unknown, report: (error: unknown) => void): TicketqError {
  if (thrown instanceof TicketqError && thrown.reason !== "INTERNAL") return thrown;
  report(thrown);
  const applied = thrown instanceof TicketqError ? thrown.applied : null;
  return errorFor("INTERNAL", "Something went wrong in the server. Its log has the details.", { applied });
}

/** Corrects what an error says was applied, since the code that threw it knew only of its own statement. */
export function inOperation(error: TicketqError, isMutation: boolean, located: GraphQLError): TicketqError {
  // A field under a mutation's root field is read after that mutation has committed.
  const afterCommit = isMutation && (located.path?.length ?? 0) > 1;
  if (!afterCommit) return isMutation ? error : error.with({ applied: false });
  const cause =
    error.code === "UNAVAILABLE" ? "The database did not give a part of the answer." : error.message;
  return error.with({ applied: true }, `${cause} The change itself was applied.`);
}
