import { checkOptions, refuseEmpty } from "../check-options.ts";
import { filterToSend } from "../filter.ts";
import {
  type BulkFields,
  CancelTicketsDocument,
  type CancelTicketsVariables,
  MoveTicketsToFrontDocument,
  PurgeTicketsDocument,
  ReprioritizeTicketsDocument,
  RequeueTicketsDocument,
  RescheduleTicketsDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";
import { snapshot } from "../transport/snapshot.ts";

export type Selection = CancelTicketsVariables;

export type BulkResult = BulkFields;

export interface BulkCalls {
  cancelTickets(selection: Selection): Promise<BulkResult>;
  purgeTickets(selection: Selection): Promise<BulkResult>;
  requeueTickets(selection: Selection): Promise<BulkResult>;
  reprioritizeTickets(selection: Selection & { priority: number }): Promise<BulkResult>;
  /** Makes them due at `runAt`, or now if that is left out. */
  rescheduleTickets(selection: Selection & { runAt?: Date | string }): Promise<BulkResult>;
  moveTicketsToFront(selection: Selection): Promise<BulkResult>;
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
    async rescheduleTickets(selection) {
      // An invalid Date would be sent as null, which means now.
      const { runAt } = present(snapshot([{ runAt: selection.runAt }]).values[0]);
      const variables = { ...checked(selection, "runAt"), runAt };
      return present((await request(RescheduleTicketsDocument, variables, once)).rescheduleTickets);
    },
    moveTicketsToFront: async (selection) =>
      present((await request(MoveTicketsToFrontDocument, checked(selection), once)).moveTicketsToFront),
    reprioritizeTickets: async (selection) =>
      present(
        (await request(ReprioritizeTicketsDocument, checked(selection, "priority"), once))
          .reprioritizeTickets,
      ),
  };
}
