import type { Command } from "commander";
import type { BulkResult, Client, Selection, TicketState } from "../../client/index.ts";
import { type ClientFlags, clientCommand, refuseStrayKey, withClient } from "./connect.ts";
import { type FilterFlags, filterOf, queueOption, stateOption, withFilter } from "./flags.ts";
import { interruption } from "./interruption.ts";
import { counted, print, printJson } from "./output.ts";
import { requireQueue } from "./queues.ts";

interface BulkFlags extends ClientFlags, FilterFlags {
  queue: string;
  state?: TicketState;
}

export interface BulkChange {
  name: string;
  description: string;
  /** The past tense, for the summary. */
  done: string;
  states: readonly TicketState[];
  apply(client: Client, selection: Selection): Promise<BulkResult>;
}

/** A command that changes the tickets with some ids, or all that match. */
export function bulkCommand(change: BulkChange): Command {
  const command = clientCommand(change.name, change.description)
    .argument("[ids...]", "the tickets; without any, all in --state that match")
    .addOption(queueOption())
    .addOption(stateOption(change.states));
  return withFilter(command).action(async (ids: string[], flags: BulkFlags) => {
    if (ids.length === 0 && !flags.state) command.error("error: give ticket ids or --state");
    await refuseStrayKey(flags);
    return withClient(flags, (client) => changeAll(client, change, [...new Set(ids)], flags));
  });
}

async function changeAll(client: Client, change: BulkChange, ids: string[], flags: BulkFlags): Promise<void> {
  const { queue, state } = flags;
  const where = { ...filterOf(flags), ...(ids.length > 0 && { ids }) };
  if (ids.length === 0) await requireQueue(client, queue);
  const signal = interruption();
  let count = 0;
  try {
    for (let more = true; more; ) {
      signal.throwIfAborted();
      const result = await change.apply(client, { queue, state, where });
      count += result.count;
      more = result.more;
    }
  } catch (error) {
    if (count > 0) await report();
    throw error;
  }
  await report();
  if (count < ids.length) {
    throw new Error(
      `${counted(ids.length - count)} did not change: not in the queue "${queue}", or not in a state to ${change.name}.`,
    );
  }

  function report(): Promise<void> {
    return flags.json ? printJson({ count }) : print(`${change.done} ${counted(count)}.`);
  }
}
