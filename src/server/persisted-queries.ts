import { hash } from "node:crypto";
import { GraphQLError } from "graphql";
import { LRUCache } from "lru-cache";

/** Gives the text of a request's query, from the request itself or from an earlier one with the same hash. */
export type PersistedQueries = (sha256Hash: string, query: string | undefined) => string;

/** Apollo's automatic persisted queries. Its clients recognize the two errors by their messages and codes. */
export function persistedQueries(): PersistedQueries {
  // A query that is dropped here costs its client one more request.
  const queries = new LRUCache<string, string>({
    maxSize: 2_000_000,
    sizeCalculation: (query) => query.length + 200,
  });
  return (sha256Hash, query) => {
    if (query === undefined) {
      const stored = queries.get(sha256Hash);
      if (stored === undefined) throw failure("PersistedQueryNotFound", "PERSISTED_QUERY_NOT_FOUND");
      return stored;
    }
    if (hash("sha256", query) !== sha256Hash)
      throw failure("PersistedQueryMismatch", "PERSISTED_QUERY_MISMATCH");
    queries.set(sha256Hash, query);
    return query;
  };
}

function failure(message: string, code: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code, http: { status: 200 } } });
}
