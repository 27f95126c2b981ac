import type { Command } from "commander";
import type { BulkResult, Client, Selection, TicketState } from "../../client/index.ts";
import { type ClientFlags, clientCommand, refuseStrayKey, withClient } from "./connect.ts";
import { type FilterFlags, filterOf, withFilter } from "./filter.ts";
import { queueOption, stateOption } from "./flags.ts";
import { interruption } from "./interruption.ts";
import { counted, note, print, printJson } from "./output.ts";
import { requireQueue } from "./queues.ts";

interface BulkFlags extends ClientFlags, FilterFlags {
  queue: string;
  state?: TicketState;
  all?: boolean;
}

export interface BulkChange<Flags = unknown> {
  name: string;
  description: string;
  /** The past tense, for the summary. */
  done: string;
  states: readonly TicketState[];
  apply(client: Client, selection: Selection, flags: Flags): Promise<BulkResult>;
}

/** A command that changes the tickets with some ids, or all that match. */
export function bulkCommand<Flags>(change: BulkChange<Flags>): Command {
  const command = clientCommand(change.name, change.description)
    .argument("[ids...]", "the tickets; without any, those in --state that match a filter")
    .addOption(queueOption())
    .addOption(stateOption(change.states))
    .option("--all", "every ticket in --state, when there is no id and no filter");
  return withFilter(command).action(async (ids: string[], flags: BulkFlags & Flags) => {
    if (ids.length === 0 && !flags.state) command.error("error: give ticket ids or --state");
    // A shell variable that should have held ids may be empty.
    if (ids.length === 0 && !flags.all && Object.keys(filterOf(flags)).length === 0)
      command.error(`error: no ticket id or filter was given; for every ticket in that state, add --all`);
    if (ids.length > 0 && flags.all) command.error("error: give either ticket ids or --all");
    await refuseStrayKey(flags);
    return withClient(flags, (client) => changeAll(client, change, [...new Set(ids)], flags));
  });
}

async function changeAll<Flags>(
  client: Client,
  change: BulkChange<Flags>,
  ids: string[],
  flags: BulkFlags & Flags,
): Promise<void> {
  const { queue, state } = flags;
  const where = { ...filterOf(flags), ...(ids.length > 0 && { ids }) };
  if (ids.length === 0) await requireQueue(client, queue);
  const signal = interruption();
  let count = 0;
  let last: BulkResult | undefined;
  try {
    do {
      signal.throwIfAborted();
      last = await change.apply(client, { queue, state, where }, flags);
      count += last.count;
    } while (last.more);
  } catch (error) {
    if (count > 0) await (flags.json ? printJson({ count }) : print(`${change.done} ${counted(count)}.`));
    throw error;
  }
  const { skippedCount, skipped } = last;
  await (flags.json
    ? printJson({ count, skippedCount, skipped })
    : print(`${change.done} ${counted(count)}.`));
  if (skippedCount === 0) return;
  for (const ticket of skipped) note(`${ticket.id}: ${whySkipped(ticket, queue)}`);
  throw new Error(`${counted(skippedCount)} did not change.`);
}

function whySkipped({ reason, state }: BulkResult["skipped"][number], queue: string): string {
  switch (reason) {
    case "NOT_FOUND":
      return `the queue "${queue}" has no matching ticket with this id.`;
    case "WRONG_STATE":
      return `it is ${state?.toLowerCase()}.`;
    case "KEY_IN_USE":
      return "an unfinished ticket has its key.";
    case "EXPIRED":
      return "it has expired, or would have before it ran.";
    case "DEPENDENCY_FAILED":
      return "a ticket that it depends on did not complete. Requeueing that one revives it.";
    case "STILL_NEEDED":
      return "a workflow still needs its result.";
    case "UNCHANGED":
      return "it is so already.";
  }
}
