import type { StandardSchemaV1 } from "@standard-schema/spec";
import { prefixed } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import type { CreateCalls, Created, Direct, TransactionOptions } from "../calls/create.ts";
import type { TicketCalls } from "../calls/tickets.ts";
import { checkOptions } from "../check-options.ts";
import type { CreatedInTransaction } from "../transactions.ts";
import type { Abortable } from "../transport/request.ts";
import { parse } from "./schemas.ts";
import { type Task, type TaskFields, taskFields } from "./task.ts";

/** The task says which queue it is in. */
type Within<Options> = Omit<Options, "queue">;
type Item<Payload> = TaskFields & { payload: Payload };

/** The calls of a client for one task. They check payloads and results against its schemas. */
export interface TaskCalls<Payload, Result> {
  create(payload: Payload, options?: TaskFields & Within<Direct>): Promise<Created>;
  create(payload: Payload, options: TaskFields & Within<TransactionOptions>): Promise<CreatedInTransaction>;
  /** All or none, in order. */
  createMany(items: readonly Item<Payload>[], options?: Within<Direct>): Promise<Created[]>;
  createMany(
    items: readonly Item<Payload>[],
    options: Within<TransactionOptions>,
  ): Promise<CreatedInTransaction[]>;
  /** Waits as the client's `result` does. */
  result(id: string, options?: Abortable): Promise<Result>;
}

export type CallsOfTask = <Payload extends StandardSchemaV1, Result extends StandardSchemaV1>(
  task: Task<Payload, Result>,
) => TaskCalls<StandardSchemaV1.InferInput<Payload>, StandardSchemaV1.InferOutput<Result>>;

const callOptions = ["waitMs", "requestId", "parent", "transaction"] as const;

export function taskCalls(client: CreateCalls & TicketCalls, task: Task): TaskCalls<unknown, unknown> {
  if (typeof task?.input !== "function") throw badInput("task", "must be what defineTask gave");
  const { queue } = task;
  // The overloads say that an id can be null only in a transaction.
  return {
    async create(payload: unknown, options: TaskFields & Within<TransactionOptions> = {}) {
      const { waitMs, requestId, parent, transaction, ...fields } = checkOptions(options, [
        ...taskFields,
        ...callOptions,
      ]);
      return client.createTicket(await task.input(payload, fields), {
        queue,
        waitMs,
        requestId,
        parent,
        transaction,
      });
    },

    async createMany(items: readonly Item<unknown>[], options: Within<TransactionOptions> = {}) {
      const given = checkOptions(options, callOptions);
      const inputs = items.map(({ payload, ...fields }, index) =>
        task.input(payload, fields).catch((error: unknown) => {
          throw prefixed(error, ["items", index]);
        }),
      );
      return client.createTickets(await Promise.all(inputs), { ...given, queue });
    },

    result: async (id, options) => parse("result", task.resultSchema, await client.result(id, options)),
  } as TaskCalls<unknown, unknown>;
}
