import { createSourceEventStream, type ExecutionResult, type GraphQLError } from "graphql";
import { TicketqError } from "../../model/errors.ts";
import type { Context } from "../context.ts";
import { schema } from "../schema.ts";
import { type Operation, operationCache } from "./prepare.ts";
import { publicError, requestError } from "./public-errors.ts";
import type { Variables } from "./runner.ts";

/** Ends a call whose caller no longer listens. */
export const callerLeft = new TicketqError("UNAVAILABLE", "The caller left.");

export type Results = ExecutionResult | AsyncIterableIterator<ExecutionResult>;

/** The one way in for HTTP, SSE and WebSocket. It never throws: every failure is a coded error in a result. */
export interface Executor {
  prepare(query: string, operationName?: string | null): Operation | GraphQLError[];
  run(operation: Operation, variables: Variables, context: Context): Promise<Results>;
  errorOf(thrown: unknown): GraphQLError;
}

export function createExecutor(report: (error: unknown) => void): Executor {
  const prepare = operationCache(schema);
  const errorOf = (thrown: unknown): GraphQLError => publicError(thrown, report);
  const masked = (result: ExecutionResult): ExecutionResult =>
    result.errors ? { ...result, errors: result.errors.slice(0, 100).map(errorOf) } : result;

  async function subscribe(operation: Operation, variables: Variables, context: Context): Promise<Results> {
    const { document, name: operationName } = operation;
    const source = await createSourceEventStream({
      schema,
      document,
      operationName,
      variableValues: variables,
      contextValue: context,
    });
    if (!(Symbol.asyncIterator in source)) return masked(source);
    const events = source[Symbol.asyncIterator]();
    const done = { done: true, value: undefined } as const;
    // A generator that is parked on an await ignores return(); ending the presence wakes it.
    context.presence.onEnd(() => void events.return?.().catch(() => {}));
    let over = false;
    const results: AsyncIterableIterator<ExecutionResult> = {
      [Symbol.asyncIterator]: () => results,
      async next() {
        if (over) return done;
        try {
          const event = await events.next();
          context.presence.throwIfEnded();
          return event.done ? done : { value: masked(await operation.run(event.value, context, variables)) };
        } catch (error) {
          over = true;
          return error === callerLeft ? done : { value: { errors: [errorOf(error)] } };
        }
      },
      async return() {
        context.presence.end(callerLeft);
        return done;
      },
    };
    return results;
  }

  return {
    errorOf,
    prepare(query, operationName) {
      const operation = prepare(query, operationName);
      return Array.isArray(operation) ? operation.map(requestError) : operation;
    },
    async run(operation, variables, context) {
      try {
        if (operation.type === "subscription") return await subscribe(operation, variables, context);
        return masked(await operation.run(undefined, context, variables));
      } catch (error) {
        return { errors: [errorOf(error)] };
      }
    },
  };
}
