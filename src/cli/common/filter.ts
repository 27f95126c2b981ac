import type { Command } from "commander";
import type { TicketFilter } from "../../client/index.ts";
import { integer } from "./flags.ts";
import { jsonFlag } from "./json-flag.ts";

export interface FilterFlags extends Omit<TicketFilter, "ids" | "key" | "payload"> {
  ticketKey?: string;
  payload?: string;
}

export function withFilter(command: Command): Command {
  return command
    .optionsGroup("Only tickets that match all of:")
    .option("--name <name>", "this name")
    .option("--group <group>", "this group")
    .option("--band <band>", "this band")
    .option("--priority <number>", "this priority", integer)
    .option("--ticket-key <key>", "this key")
    .option("--tag <tag>", "this tag")
    .option("--payload <json>", "a payload that contains this")
    .option("--text <text>", "this text in the name or the last failure")
    .option("--failure-reason <reason>", "a reason that `ticketq failures` lists")
    .option("--worker <name>", "held, or finished, by this worker")
    .option("--created-before <time>", "older than an RFC 3339 time")
    .option("--created-after <time>", "newer than an RFC 3339 time")
    .option("--finished-before <time>", "finished before an RFC 3339 time")
    .optionsGroup("Options:");
}

export function filterOf(flags: FilterFlags): TicketFilter {
  const { name, group, band, priority, tag, text, failureReason, worker, createdBefore, createdAfter } =
    flags;
  const plain = {
    name,
    group,
    band,
    priority,
    tag,
    text,
    failureReason,
    worker,
    createdBefore,
    createdAfter,
    finishedBefore: flags.finishedBefore,
  };
  const filters = { ...plain, key: flags.ticketKey, payload: jsonFlag("payload", flags.payload) };
  return Object.fromEntries(Object.entries(filters).filter(([, value]) => value !== undefined));
}
