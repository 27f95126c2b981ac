import { badInput, hasCode } from "../../model/errors.ts";
import { printable } from "../../model/printable.ts";
import type { ClaimedTicket } from "../types.ts";
import { describeThrown } from "../work/describe-thrown.ts";
import { PermanentError, RetryLater } from "../work/handler-errors.ts";
import type { HeldJob } from "../work/job.ts";
import { storable, UnstorableResult } from "../work/storable.ts";
import { parse } from "./schemas.ts";
import type { TaskHandler } from "./task.ts";

/** Checks that the handlers can share a pool, and gives their queue. */
export function queueOfTasks(handlers: readonly TaskHandler[]): string {
  if (!Array.isArray(handlers) || handlers.some((each) => typeof each?.handle !== "function") || !handlers[0])
    throw badInput("handlers", "must be a list of what task.handler() gives");
  const { queue } = handlers[0].task;
  for (const [index, { task }] of handlers.entries()) {
    if (task.queue !== queue)
      throw badInput(
        ["handlers", index],
        `is for queue ${task.queue}, and a pool works on one queue, here ${queue}`,
      );
    if (handlers.findIndex((other) => other.task.name === task.name) < index)
      throw badInput(["handlers", index], `is the second for the task ${JSON.stringify(task.name)}`);
  }
  return queue;
}

/** Makes one handler that gives each ticket to the handler of its name. */
export function routeByName(
  handlers: readonly TaskHandler[],
  onError: (error: unknown) => void,
): (ticket: ClaimedTicket, job: HeldJob) => Promise<unknown> {
  const byName = new Map(handlers.map((handler) => [handler.task.name, handler]));
  return async (ticket, job) => {
    const handler = byName.get(ticket.name);
    if (handler) return runChecked(handler, ticket, job);
    const problem = `This worker has no handler for the task "${printable(ticket.name)}".`;
    job.log(problem);
    onError(new Error(`${problem} Ticket ${ticket.id} is put off for another worker.`));
    throw new RetryLater(delayForUnknown(ticket));
  };
}

/** During a deploy another worker soon knows the name. One that nobody knows comes back less and less often. */
function delayForUnknown({ createdAt, startedAt }: ClaimedTicket): number {
  const ageMs = Date.parse(startedAt ?? createdAt) - Date.parse(createdAt);
  return Math.min(Math.max(ageMs / 10, 1000), 60_000);
}

async function runChecked(
  { task, handle }: TaskHandler,
  ticket: ClaimedTicket,
  job: HeldJob,
): Promise<unknown> {
  const payload = await parse("payload", task.payloadSchema, ticket.payload).catch((error: unknown) => {
    throw hasCode(error, "BAD_USER_INPUT") ? new PermanentError(error.message) : error;
  });
  job.checkResult = (result) => parse("result", task.resultSchema, result);
  const result = await handle({ ...ticket, payload }, job);
  if (!task.resultSchema || job.completesInTransaction) return result;
  try {
    // It is checked as it will be read back, when a Date has become a string.
    const stored = storable("result", { result }).values[0]?.result;
    await job.checkResult(stored);
    return stored;
  } catch (error) {
    // The work is done, so it must not fail and run again.
    return new UnstorableResult(describeThrown(error).message);
  }
}
