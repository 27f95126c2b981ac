import type { IncomingMessage } from "node:http";
import { Transform } from "node:stream";
import type { GraphQLError } from "graphql";
import type { GraphQLParams } from "graphql-yoga";
import readBody from "raw-body";
import { z } from "zod";
import { toGraphQLError } from "../graphql/execution/public-errors.ts";
import { errorFor, TicketqError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import { markInexactNumbers } from "../model/numbers.ts";
import type { Share } from "./memory-budget.ts";
import type { PersistedQueries } from "./persisted-queries.ts";

export function refusal(status: number, message: string, headers?: Record<string, string>): GraphQLError {
  const error = toGraphQLError(errorFor(status === 413 ? "TOO_LARGE" : "INVALID_REQUEST", message));
  error.extensions.http = { status, headers };
  return error;
}

const text = z.string("must be a string");
const map = z
  .custom<Record<string, unknown>>(
    (value) => typeof value === "object" && !Array.isArray(value),
    "must be an object",
  )
  .nullish();
const persistedQuery = z.object({ version: z.literal(1), sha256Hash: z.string() });
// Any other property is ignored, as the specification of GraphQL over HTTP asks.
const paramsSchema = z
  .object(
    { query: text.nullish(), operationName: text.nullish(), variables: map, extensions: map },
    "must be one object",
  )
  .refine(
    ({ query, extensions }) => query != null || persistedQuery.safeParse(extensions?.persistedQuery).success,
    {
      path: ["query"],
      error: "must be a string",
    },
  );

/** Checks everything that Yoga would, so that each refusal has one of ticketq's codes. */
export async function readParams(
  req: IncomingMessage,
  share: Share,
  queries: PersistedQueries,
): Promise<GraphQLParams> {
  if (req.method !== "GET" && req.method !== "POST") {
    throw refusal(405, "The method must be GET or POST.", { allow: "GET, POST" });
  }
  const { data, error } = paramsSchema.safeParse(
    req.method === "GET" ? fromUrl(req) : await fromBody(req, share),
  );
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${path.join() || "The request"} ${message}.`);
    throw refusal(400, problems.join(" "));
  }
  const query = data.query ?? undefined;
  const persisted = data.extensions && persistedQuery.safeParse(data.extensions.persistedQuery).data;
  return {
    query: persisted ? queries(persisted.sha256Hash, query) : query,
    operationName: data.operationName ?? undefined,
    variables: data.variables ?? undefined,
  };
}

function fromUrl({ url = "" }: IncomingMessage): unknown {
  const search = new URLSearchParams(url.slice(url.indexOf("?") + 1));
  const json = (name: string): unknown => parseJson(name, Buffer.from(search.get(name) || "null"));
  return {
    query: search.get("query"),
    operationName: search.get("operationName"),
    variables: json("variables"),
    extensions: json("extensions"),
  };
}

/** Only JSON, which no web page can post to another origin without asking first. */
async function fromBody(req: IncomingMessage, share: Share): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(req.headers["content-type"] ?? "")) {
    throw refusal(415, "A POST must have the content type application/json.");
  }
  const length = req.headers["content-length"];
  const stream = length === undefined ? req.pipe(charging(share)) : req;
  const body = await readBody(stream, { limit: limits.requestBytes, length }).catch(
    (error: { status?: number }) => {
      req.unpipe().resume();
      if (error instanceof TicketqError) throw error;
      throw error.status === 413
        ? refusal(413, `A request may be at most ${limits.requestBytes} bytes.`)
        : refusal(400, "The request body was cut short.");
    },
  );
  return parseJson("The request body", body);
}

/** Charges a body that is sent in chunks to its share as it comes. */
function charging(share: Share): Transform {
  let bytes = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      bytes += chunk.length;
      try {
        share.resize(bytes);
      } catch (error) {
        return done(error as Error);
      }
      done(null, chunk);
    },
  });
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

function parseJson(subject: string, bytes: Buffer): unknown {
  try {
    return JSON.parse(markInexactNumbers(utf8.decode(bytes)));
  } catch {
    throw refusal(400, `${subject} is not JSON in UTF-8.`);
  }
}

/** The size of a body before it is read. One that is too large is never held. */
export function declaredBytes({ headers }: IncomingMessage): number {
  const bytes = Number(headers["content-length"] ?? 0);
  return bytes <= limits.requestBytes ? bytes : 0;
}
