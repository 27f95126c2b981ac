import type * as Generated from "./generated.ts";

/** The payload and result types are the caller's promise; nothing checks them at run time. */
export type Ticket<Payload = unknown, Result = unknown> = Omit<
  Generated.TicketDetails,
  "payload" | "result"
> & {
  payload: Payload;
  result: Result | null;
};
export type DrainedTicket<Payload = unknown> = Omit<
  Ticket<Payload>,
  "failures" | "resultError" | "cancelReason"
>;
export type TicketInput<Payload = unknown> = Omit<Generated.TicketInput, "payload"> & { payload?: Payload };
export type ClaimedTicket<Payload = unknown> = Omit<Generated.WorkTicket, "payload"> & {
  payload: Payload;
};
export type LeaseResult = Generated.LeaseResultFields;
export type Queue = Generated.QueueFields;
export type TicketEvent = Generated.EventFields;

export interface Claim<Payload = unknown> {
  lease: string;
  expiresAt: string;
  ticket: ClaimedTicket<Payload>;
}

export interface TicketPage<Payload = unknown, Result = unknown> {
  nodes: Ticket<Payload, Result>[];
  pageInfo: Generated.TicketsData["tickets"]["pageInfo"];
}
