import {
  CancelTicketsDocument,
  type CancelTicketsVariables,
  PurgeTicketsDocument,
  ReprioritizeTicketsDocument,
  RequeueTicketsDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";

export type Selection = CancelTicketsVariables;

export interface BulkResult {
  count: number;
  more: boolean;
}

export interface BulkCalls {
  cancelTickets(selection: Selection): Promise<BulkResult>;
  purgeTickets(selection: Selection): Promise<BulkResult>;
  requeueTickets(selection: Selection): Promise<BulkResult>;
  reprioritizeTickets(selection: Selection & { priority: number }): Promise<BulkResult>;
}

/** They take no requestId, and a repeat could change `limit` more tickets. */
const once = { repeatable: false };

export function bulkCalls(request: Request): BulkCalls {
  return {
    cancelTickets: async (selection) =>
      present((await request(CancelTicketsDocument, selection, once)).cancelTickets),
    purgeTickets: async (selection) =>
      present((await request(PurgeTicketsDocument, selection, once)).purgeTickets),
    requeueTickets: async (selection) =>
      present((await request(RequeueTicketsDocument, selection, once)).requeueTickets),
    reprioritizeTickets: async (selection) =>
      present((await request(ReprioritizeTicketsDocument, selection, once)).reprioritizeTickets),
  };
}
