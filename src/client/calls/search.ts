import { checkOptions } from "../check-options.ts";
import {
  CountFoundDocument,
  CountListedDocument,
  type CountListedVariables,
  type FailureGroupFields,
  FailureGroupsDocument,
  type LogLineFields,
  SearchTicketsDocument,
  type SearchTicketsVariables,
  TicketLogsDocument,
  type WorkerFields,
  WorkersDocument,
} from "../generated.ts";
import type { Request } from "../transport/request.ts";
import type { TicketPage } from "../types.ts";

export type LogLine = LogLineFields;
export type FailureGroup = FailureGroupFields;
export type Worker = WorkerFields;

/** The calls that find out what happened. The last three give null for a ticket or queue that does not exist. */
export interface SearchCalls {
  /** Newest first, in any state. A page may end early and be empty, so go on while `hasNextPage` is true. */
  searchTickets<Payload = unknown, Result = unknown>(
    options: SearchTicketsVariables,
  ): Promise<TicketPage<Payload, Result>>;
  /** How many `tickets` would list if a state is given, and otherwise how many a search would find. Null if that takes too long. */
  countTickets(options: CountListedVariables): Promise<number | null>;
  /** The `last` (100) lines that were logged for a ticket, oldest first. With `after`, only those past that `number`. */
  ticketLogs(id: string, last?: number, after?: number): Promise<LogLine[] | null>;
  /** The `first` (10) largest groups of a queue's dead letters. */
  failureGroups(queue?: string, first?: number): Promise<FailureGroup[] | null>;
  workers(queue?: string): Promise<Worker[] | null>;
}

const again = { repeatable: true };

export function searchCalls(request: Request): SearchCalls {
  return {
    async searchTickets<Payload, Result>(options: SearchTicketsVariables) {
      const variables = checkOptions(options, ["queue", "where", "first", "after"]);
      return (await request(SearchTicketsDocument, variables, again)).searchTickets as TicketPage<
        Payload,
        Result
      >;
    },
    async countTickets(options) {
      const { queue, state, where } = checkOptions(options, ["queue", "state", "where"]);
      if (state)
        return (await request(CountListedDocument, { queue, state, where }, again)).tickets.totalCount;
      return (await request(CountFoundDocument, { queue, where: where ?? {} }, again)).searchTickets
        .totalCount;
    },
    ticketLogs: async (id, last, after) =>
      (await request(TicketLogsDocument, { id, last, after }, again)).ticket?.logs ?? null,
    failureGroups: async (name, first) =>
      (await request(FailureGroupsDocument, { name, first }, again)).queue?.failureGroups ?? null,
    workers: async (name) => (await request(WorkersDocument, { name }, again)).queue?.workers ?? null,
  };
}
