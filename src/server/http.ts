import type { IncomingMessage, ServerResponse } from "node:http";
import { GraphQLError } from "graphql";
import { createYoga, type GraphQLParams, type Plugin } from "graphql-yoga";
import readBody from "raw-body";
import { callerLeft, type Results } from "../graphql/execution/executor.ts";
import { markInexactNumbers } from "../graphql/numbers.ts";
import { Presence } from "../model/caller.ts";
import type { ErrorCode } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import { type Calls, stopping } from "./calls.ts";
import type { Credentials } from "./gate.ts";
import { graphiql, renderGraphiQL } from "./graphiql.ts";

interface Exchange {
  req: IncomingMessage;
  res: ServerResponse;
  credentials?: Credentials;
}

export interface HttpTransport {
  handle(req: IncomingMessage, res: ServerResponse): void;
  /** Ends the subscriptions over SSE. */
  close(): void;
}

const statuses: Partial<Record<ErrorCode, number>> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  UNAVAILABLE: 503,
  OVERLOADED: 503,
};

export const statusOf = (code: ErrorCode): number => statuses[code] ?? 500;

/** Gives an error that stopped the whole request its HTTP status. `spec` keeps the 200 that application/json asks for. */
export function withStatus(error: GraphQLError): GraphQLError {
  const code = error.extensions.code as ErrorCode;
  error.extensions.http =
    code === "BAD_USER_INPUT" ? { status: 400, spec: true } : { status: statusOf(code) };
  return error;
}

function refusal(status: number, message: string, headers?: Record<string, string>): GraphQLError {
  return new GraphQLError(message, { extensions: { code: "BAD_USER_INPUT", http: { status, headers } } });
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Only JSON, which no web page can post to another origin without asking first. */
async function readParams(req: IncomingMessage): Promise<GraphQLParams> {
  if (!/^application\/json\s*(;|$)/i.test(req.headers["content-type"] ?? "")) {
    throw refusal(415, "A POST must have the content type application/json.");
  }
  const body = await readBody(req, {
    limit: limits.requestBytes,
    length: req.headers["content-length"],
  }).catch((error: { status?: number }) => {
    req.resume();
    throw error.status === 413
      ? refusal(413, `A request may be at most ${limits.requestBytes} bytes.`)
      : refusal(400, "The request body was cut short.");
  });
  try {
    return JSON.parse(markInexactNumbers(utf8.decode(body)));
  } catch {
    throw refusal(400, "The request body is not JSON in UTF-8.");
  }
}

/** GraphQL over HTTP and SSE. Yoga speaks the protocols and serves GraphiQL; `calls` runs the operations. */
export function httpTransport(calls: Calls, corsOrigins: string[]): HttpTransport {
  const streams = new Set<Presence>();

  async function run(
    { query = "", operationName, variables }: GraphQLParams,
    { req, res, credentials }: Exchange,
  ): Promise<Results> {
    const operation = calls.executor.prepare(query, operationName);
    if (Array.isArray(operation)) return { errors: operation.map(withStatus) };
    if (operation.type === "mutation" && req.method === "GET") {
      return { errors: [refusal(405, "A mutation must be sent by POST.", { allow: "POST" })] };
    }
    const presence = new Presence();
    if (operation.type === "subscription") streams.add(presence);
    const leave = (): void => {
      streams.delete(presence);
      presence.end(callerLeft);
    };
    if (res.closed) leave();
    else res.once("close", leave);

    const results = await calls.run(
      operation,
      variables,
      credentials ?? calls.gate.credentials(req.headers),
      presence,
    );
    if ("errors" in results && !("data" in results) && operation.type !== "subscription")
      results.errors?.forEach(withStatus);
    return results;
  }

  const plugin: Plugin<object, Exchange> = {
    async onRequestParse({ serverContext, setRequestParser }) {
      const { req } = serverContext;
      // Before the body is read, so that a stranger costs no memory.
      try {
        serverContext.credentials = calls.gate.credentials(req.headers);
        await calls.gate.admit(serverContext.credentials);
      } catch (error) {
        throw withStatus(calls.executor.errorOf(error));
      }
      if (req.method === "POST") setRequestParser(() => readParams(req));
    },
    onParams({ setParamsHandler, context }) {
      setParamsHandler(({ params }) => run(params, context));
    },
  };

  const yoga = createYoga<Exchange>({
    plugins: [plugin],
    cors: corsOrigins.length > 0 && { origin: corsOrigins, credentials: false, methods: ["GET", "POST"] },
    graphiql,
    renderGraphiQL,
    landingPage: false,
    logging: false,
    multipart: false,
    maxRequestBodySize: false,
    parserAndValidationCache: false,
    disposeOnProcessTerminate: false,
  });

  return {
    handle: (req, res) => void yoga.requestListener(req, res),
    close() {
      for (const presence of streams) presence.end(stopping);
    },
  };
}
