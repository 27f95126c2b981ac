import type { StandardSchemaV1 } from "@standard-schema/spec";
import { checkIdentifier, checkText } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { optionalFieldList } from "../../model/ticket-fields.ts";
import { checkOptions } from "../check-options.ts";
import { snapshot } from "../transport/snapshot.ts";
import type { ClaimedTicket, TicketInput } from "../types.ts";
import type { Job } from "../work/job.ts";
import { checkSchema, parse } from "./schemas.ts";

/** Everything that a ticket may have besides its name and payload. */
export type TaskFields = Omit<TicketInput, "name" | "payload">;

type Input<Schema extends StandardSchemaV1> = StandardSchemaV1.InferInput<Schema>;
type Output<Schema extends StandardSchemaV1> = StandardSchemaV1.InferOutput<Schema>;

export interface TaskDefinition<Payload extends StandardSchemaV1, Result extends StandardSchemaV1> {
  /** The name of its tickets, by which a pool finds their handler. */
  name: string;
  queue?: string;
  /** A schema of any Standard Schema library, such as zod or valibot. Without one, any JSON will do. */
  payload?: Payload;
  result?: Result;
  /** For the fields that a create leaves out. */
  defaults?: TaskFields;
}

export interface Task<
  Payload extends StandardSchemaV1 = StandardSchemaV1,
  Result extends StandardSchemaV1 = StandardSchemaV1,
> {
  readonly name: string;
  readonly queue: string;
  readonly payloadSchema: Payload | undefined;
  readonly resultSchema: Result | undefined;
  /** Checks the payload, and gives an input for `createTickets` or `job.children`. */
  input(payload: Input<Payload>, fields?: TaskFields): Promise<TicketInput<Input<Payload>>>;
  /** Pairs the task with its handler, for `workTasks`. */
  handler(
    handle: (
      ticket: ClaimedTicket<Output<Payload>>,
      job: Job<Input<Result>>,
    ) => Input<Result> | Promise<Input<Result>>,
  ): TaskHandler;
}

export interface TaskHandler {
  readonly task: Pick<Task, "name" | "queue" | "payloadSchema" | "resultSchema">;
  handle(ticket: ClaimedTicket, job: Job): unknown;
}

export const taskFields: (keyof TaskFields)[] = [
  "priority",
  ...optionalFieldList.map(([name]) => name),
  "dependsOn",
  "dependsOnInputs",
  "runIfFailed",
];

/** Only one of each pair may be given, so a create that gives either one overrides a default for both. */
const alternatives: Partial<Record<string, keyof TaskFields>> = {
  delayMs: "runAt",
  runAt: "delayMs",
  ttlMs: "expiresAt",
  expiresAt: "ttlMs",
};

function withDefaults(fields: TaskFields, defaults: TaskFields): TaskFields {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const kept = Object.entries(defaults).filter(
    ([name]) => !given.some(([other]) => other === alternatives[name]),
  );
  return Object.fromEntries([...kept, ...given]);
}

/** Describes a kind of ticket once, for its producers and its workers alike. */
export function defineTask<Payload extends StandardSchemaV1, Result extends StandardSchemaV1>(
  definition: TaskDefinition<Payload, Result>,
): Task<Payload, Result> {
  const given = checkOptions(definition, ["name", "queue", "payload", "result", "defaults"]);
  const { name, queue = "default", payload: payloadSchema, result: resultSchema } = given;
  if (typeof name !== "string") throw badInput("name", "must be a string");
  checkText("name", name, limits.nameLength);
  checkIdentifier("queue", queue);
  checkSchema("payload", payloadSchema);
  checkSchema("result", resultSchema);
  const defaults = checkOptions(given.defaults ?? {}, taskFields);

  const task = { name, queue, payloadSchema, resultSchema };
  return {
    ...task,
    async input(payload, fields = {}) {
      const input = { ...withDefaults(checkOptions(fields, taskFields), defaults), name, payload };
      // What is stored is the payload as it was given, since the worker parses it again.
      const copy = snapshot([input]).values[0] as typeof input;
      await parse("payload", payloadSchema, copy.payload);
      return copy;
    },
    handler: (handle) => ({ task, handle }),
  };
}
