import {
  createSourceEventStream,
  type ExecutionResult,
  type GraphQLError,
  validateSubscriptionArgs,
} from "graphql";
import { errorFor, type TicketqError } from "../../model/errors.ts";
import { TimeSlices } from "../../model/time-slices.ts";
import type { Context } from "../context.ts";
import { schema } from "../schema.ts";
import { explainValue, explainVariables } from "./input-errors.ts";
import { type Operation, operationCache } from "./prepare.ts";
import { inOperation, invalidQuery, publicError, toGraphQLError } from "./public-errors.ts";
import type { Variables } from "./runner.ts";
import { SerializedResult, SharedResults, selectionOf } from "./shared-results.ts";

/** Ends a call whose caller no longer listens. */
export const callerLeft = errorFor("CONNECTION_LOST", "The caller left.");

export type Results = ExecutionResult | AsyncIterableIterator<SerializedResult>;

/**
 * Runs the operations of HTTP, SSE and WebSocket alike. It never throws: every failure is a coded error in a result.
 * Yoga's own plugin pipeline is not used for this. It adds about 8 µs to each operation even with its caches warm,
 * and a whole create over graphql-ws takes about 37.
 */
export interface Executor {
  prepare(query: string, operationName?: string | null): Operation | GraphQLError[];
  run(operation: Operation, variables: Variables, context: Context): Promise<Results>;
  errorOf(thrown: unknown): GraphQLError;
}

/** An event that has an identity gives the same result to every key that may subscribe to it, linked tickets aside. */
function isShared(event: unknown): event is { identity: string } {
  return typeof event === "object" && event !== null && "identity" in event;
}

export function createExecutor(report: (error: unknown) => void): Executor {
  const slices = new TimeSlices();
  const shared = new SharedResults();
  const errorOf = (thrown: unknown): GraphQLError => toGraphQLError(publicError(thrown, report));

  function explain(
    error: GraphQLError,
    { document, definition, type }: Operation,
    variables: Variables,
  ): TicketqError {
    if (!error.path) return explainVariables(schema, document, definition, variables) ?? invalidQuery(error);
    const cause = explainValue(schema, document, error) ?? publicError(error.originalError ?? error, report);
    return inOperation(cause, type === "mutation", error);
  }

  function masked(result: ExecutionResult, operation: Operation, variables: Variables): ExecutionResult {
    if (!result.errors) return result;
    // Of errors in the variables, the first is enough.
    const errors = result.errors.slice(0, result.errors[0]?.path ? 100 : 1);
    return {
      ...result,
      errors: errors.map((error) => toGraphQLError(explain(error, operation, variables), error)),
    };
  }

  async function subscribe(operation: Operation, variables: Variables, context: Context): Promise<Results> {
    const { document, name: operationName } = operation;
    const args = validateSubscriptionArgs({
      schema,
      document,
      operationName,
      variableValues: variables,
      contextValue: context,
    });
    if (!("schema" in args)) return masked({ errors: args }, operation, variables);
    const source = await createSourceEventStream(args);
    if (!(Symbol.asyncIterator in source)) return masked(source, operation, variables);
    const events = source[Symbol.asyncIterator]();
    const done = { done: true, value: undefined } as const;
    // A generator that is parked on an await ignores return(); ending the cancellation wakes it.
    context.cancellation.onAbort(() => void events.return?.().catch(() => {}));
    const selection = selectionOf(operation, variables, context.grant);
    const since = performance.now();

    function run(event: unknown): ExecutionResult | Promise<ExecutionResult> {
      context.statisticsRows = 0;
      context.logBytes = 0;
      context.workflowBytes = 0;
      const result = operation.run(event, context, variables);
      const mask = (ready: ExecutionResult): ExecutionResult => masked(ready, operation, variables);
      return result instanceof Promise ? result.then(mask) : mask(result);
    }

    let over = false;
    const results: AsyncIterableIterator<SerializedResult> = {
      [Symbol.asyncIterator]: () => results,
      async next() {
        if (over) return done;
        try {
          const { value: event, done: ended } = await events.next();
          // One commit can make millions of results, and working through them must not hold up other calls.
          if (!slices.hasTime()) await slices.turn();
          context.cancellation.throwIfAborted();
          if (ended) return done;
          let result = isShared(event)
            ? shared.get(`${selection} ${event.identity}`, since, () => run(event))
            : new SerializedResult(await run(event));
          if (result instanceof Promise) {
            result = await result;
            if (!slices.hasTime()) await slices.turn();
          }
          context.cancellation.throwIfAborted();
          return { value: result };
        } catch (error) {
          over = true;
          return error === callerLeft ? done : { value: new SerializedResult({ errors: [errorOf(error)] }) };
        }
      },
      async return() {
        context.cancellation.abort(callerLeft);
        return done;
      },
    };
    return results;
  }

  return {
    errorOf,
    prepare: operationCache(schema),
    async run(operation, variables, context) {
      try {
        if (operation.type === "subscription") return await subscribe(operation, variables, context);
        return masked(await operation.run(undefined, context, variables), operation, variables);
      } catch (error) {
        return { errors: [errorOf(error)] };
      }
    },
  };
}
