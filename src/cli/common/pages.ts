import type { Command } from "commander";
import type { Ticket, TicketPage } from "../../client/index.ts";
import { limits } from "../../model/limits.ts";
import { positive } from "./flags.ts";
import { type Cell, note, printJson, printTable } from "./output.ts";

export interface PageFlags {
  limit: number;
  all?: boolean;
  json?: boolean;
}

/** Pages grow, since each page of a FAIR queue goes over the part of the line before it. */
const firstPageSize = 500;

export function withLimit(command: Command): Command {
  return command
    .option("-n, --limit <count>", "the most to list", positive, 50)
    .option("--all", "list without a limit");
}

/** Prints tickets page by page, up to the limit. Gives whether there were any. */
export async function printPages(
  read: (first: number, after: string | null) => Promise<TicketPage>,
  headings: string[],
  rowOf: (ticket: Ticket) => Cell[],
  flags: PageFlags,
): Promise<boolean> {
  const limit = flags.all ? Number.POSITIVE_INFINITY : flags.limit;
  let printed = 0;
  let after: string | null = null;
  for (let pageSize = firstPageSize; printed < limit; pageSize = Math.min(2 * pageSize, limits.listItems)) {
    const { nodes, pageInfo } = await read(Math.min(limit - printed, pageSize), after);
    if (flags.json) await printJson(...nodes);
    else if (nodes.length > 0) await printTable([headings, ...nodes.map(rowOf)]);
    printed += nodes.length;
    if (!pageInfo.hasNextPage) return printed > 0;
    after = pageInfo.endCursor;
  }
  note("There are more: use --limit or --all.");
  return true;
}
