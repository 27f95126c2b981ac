import { checkOptions, refuseEmpty } from "../check-options.ts";
import { filterToSend } from "../filter.ts";
import {
  type BulkFields,
  CancelTicketsDocument,
  type CancelTicketsVariables,
  PurgeTicketsDocument,
  ReprioritizeTicketsDocument,
  RequeueTicketsDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";

export type Selection = CancelTicketsVariables;

export type BulkResult = BulkFields;

export interface BulkCalls {
  cancelTickets(selection: Selection): Promise<BulkResult>;
  purgeTickets(selection: Selection): Promise<BulkResult>;
  requeueTickets(selection: Selection): Promise<BulkResult>;
  reprioritizeTickets(selection: Selection & { priority: number }): Promise<BulkResult>;
}

/** They take no requestId, and a repeat could change `limit` more tickets. */
const once = { repeatable: false };

function checked<Given extends Selection>(selection: Given, ...more: (keyof Given & string)[]): Given {
  const given = checkOptions(selection, ["queue", "state", "where", "limit", ...more]);
  refuseEmpty(given, "limit");
  // Only leaving `where` out means all. With no value it is sent as null, which the server refuses.
  return { ...given, where: "where" in given ? filterToSend(given.where) : {} };
}

export function bulkCalls(request: Request): BulkCalls {
  return {
    cancelTickets: async (selection) =>
      present((await request(CancelTicketsDocument, checked(selection), once)).cancelTickets),
    purgeTickets: async (selection) =>
      present((await request(PurgeTicketsDocument, checked(selection), once)).purgeTickets),
    requeueTickets: async (selection) =>
      present((await request(RequeueTicketsDocument, checked(selection), once)).requeueTickets),
    reprioritizeTickets: async (selection) =>
      present(
        (await request(ReprioritizeTicketsDocument, checked(selection, "priority"), once))
          .reprioritizeTickets,
      ),
  };
}
