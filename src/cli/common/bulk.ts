import type { Command } from "commander";
import { inBatches, whySkipped } from "../../client/bulk-series.ts";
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
  const now = await client.now();
  let total: BulkResult = { count: 0, more: true, skippedCount: 0, skipped: [] };
  const printTotal = (json: object): Promise<void> =>
    flags.json ? printJson(json) : print(`${change.done} ${counted(total.count)}.`);
  function changeBatch(selection: Selection): Promise<BulkResult> {
    signal.throwIfAborted();
    return change.apply(client, selection, flags);
  }
  try {
    for await (const soFar of inBatches({ queue, state, where }, now, changeBatch)) total = soFar;
  } catch (error) {
    if (total.count > 0) await printTotal({ count: total.count });
    throw error;
  }

  const { count, skippedCount, skipped } = total;
  await printTotal({ count, skippedCount, skipped });
  if (skippedCount === 0) return;
  for (const ticket of skipped) note(`${ticket.id}: ${whySkipped(ticket, queue)}`);
  throw new Error(`${counted(skippedCount)} did not change.`);
}
