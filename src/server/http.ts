import type { IncomingMessage, ServerResponse } from "node:http";
import { GraphQLError } from "graphql";
import { createYoga, type GraphQLParams, type Plugin, processRegularResult } from "graphql-yoga";
import { callerLeft, type Results } from "../graphql/execution/executor.ts";
import { Cancellation } from "../model/caller.ts";
import type { ErrorCode } from "../model/errors.ts";
import type { Credentials } from "./authenticator.ts";
import { type Calls, stopping } from "./calls.ts";
import { graphiql, renderGraphiQL } from "./graphiql.ts";
import { declaredBytes, readParams, refusal } from "./http-params.ts";
import { stallMs } from "./memory-budget.ts";
import { persistedQueries } from "./persisted-queries.ts";

interface Exchange {
  req: IncomingMessage;
  res: ServerResponse;
  /** Set before the request is parsed. */
  credentials: Credentials;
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
function withStatus(error: GraphQLError): GraphQLError {
  const code = error.extensions.code as ErrorCode;
  error.extensions.http =
    code === "BAD_USER_INPUT" ? { status: 400, spec: true } : { status: statusOf(code) };
  return error;
}

/** GraphQL over HTTP and SSE. Yoga speaks the protocols and serves GraphiQL; `calls` runs the operations. */
export function httpTransport(calls: Calls, corsOrigins: string[]): HttpTransport {
  const streams = new Set<Cancellation>();
  const queries = persistedQueries();

  async function run(
    { query = "", operationName, variables }: GraphQLParams,
    { req, res, credentials }: Exchange,
  ): Promise<Results> {
    const operation = calls.executor.prepare(query, operationName);
    if (Array.isArray(operation)) return { errors: operation.map(withStatus) };
    if (operation.type === "mutation" && req.method === "GET") {
      return { errors: [refusal(405, "A mutation must be sent by POST.", { allow: "POST" })] };
    }
    const cancellation = new Cancellation();
    if (operation.type === "subscription") streams.add(cancellation);
    const leave = (): void => {
      streams.delete(cancellation);
      cancellation.abort(callerLeft);
    };
    if (res.closed) leave();
    else res.once("close", leave);

    const results = await calls.run(operation, variables, credentials, cancellation);
    if ("errors" in results && !("data" in results) && operation.type !== "subscription")
      results.errors?.forEach(withStatus);
    return results;
  }

  function holdAnswer({ res, credentials }: Exchange, bytes: number): void {
    const release = !res.closed && calls.budget.holdAnswer(credentials?.callerId, bytes);
    if (!release) return;
    res.once("close", release);
    res.on("timeout", () => (calls.budget.isTight ? res.destroy() : res.setTimeout(stallMs)));
    // Later, since Yoga clears the timeout as it starts a stream.
    setImmediate(() => res.setTimeout(stallMs));
  }

  const plugin: Plugin<object, Exchange> = {
    async onRequestParse({ serverContext, setRequestParser }) {
      const { req, res } = serverContext;
      // The key is checked before the body is read, so that an unauthenticated request takes no memory.
      try {
        serverContext.credentials = calls.authenticator.credentials(req.headers);
        await calls.authenticator.admit(serverContext.credentials);
        if (res.closed) throw callerLeft;
        const share = calls.budget.hold(serverContext.credentials.callerId, declaredBytes(req));
        res.once("close", share.release);
        const params = await readParams(req, share, queries);
        setRequestParser(() => params);
      } catch (error) {
        throw error instanceof GraphQLError ? error : withStatus(calls.executor.errorOf(error));
      }
    },
    onParams({ setParamsHandler, context }) {
      setParamsHandler(({ params }) => run(params, context));
    },
    onResultProcess({ result, resultProcessor, setResultProcessor, serverContext }) {
      if (Symbol.asyncIterator in result) return;
      // Yoga reads Accept only now, when a mutation has committed and a 406 would hide its answer.
      if (!resultProcessor) setResultProcessor(processRegularResult, "application/json");
      // Sent as SSE or in parts, it will have no Content-Length.
      else if (resultProcessor !== processRegularResult)
        holdAnswer(serverContext, JSON.stringify(result).length);
    },
    onResponse: ({ response, serverContext }) =>
      holdAnswer(serverContext, Number(response.headers.get("content-length"))),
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
      for (const cancellation of streams) cancellation.abort(stopping);
    },
  };
}
