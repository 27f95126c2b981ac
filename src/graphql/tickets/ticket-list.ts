import type { Ticket } from "../../model/ticket.ts";
import { filterFor } from "../../queue/tickets/find-tickets.ts";
import { type ListOptions, listTickets, type TicketPage } from "../../queue/tickets/list-tickets.ts";
import { builder, queueArg } from "../builder.ts";
import { type Context, inTurn } from "../context.ts";
import { TicketStateType, TicketType } from "./ticket.ts";

const TicketEdge = builder.objectRef<{ cursor: string; node: Ticket }>("TicketEdge").implement({
  fields: (t) => ({ cursor: t.exposeString("cursor"), node: t.expose("node", { type: TicketType }) }),
});

function cursorAt(page: TicketPage, index: number): string | undefined {
  const ticket = page.tickets.at(index);
  return ticket && page.cursorOf(ticket);
}

const PageInfo = builder.objectRef<TicketPage>("PageInfo").implement({
  fields: (t) => ({
    hasNextPage: t.exposeBoolean("hasNextPage"),
    hasPreviousPage: t.exposeBoolean("hasPreviousPage"),
    startCursor: t.string({ nullable: true, resolve: (page) => cursorAt(page, 0) }),
    endCursor: t.string({ nullable: true, resolve: (page) => cursorAt(page, -1) }),
  }),
});

const TicketConnection = builder.objectRef<TicketPage>("TicketConnection").implement({
  fields: (t) => ({
    nodes: t.field({ type: [TicketType], resolve: (page) => page.tickets }),
    edges: t.field({
      type: [TicketEdge],
      resolve: (page) => page.tickets.map((node) => ({ cursor: page.cursorOf(node), node })),
    }),
    pageInfo: t.field({ type: PageInfo, resolve: (page) => page }),
  }),
});

export const TicketFilter = builder.inputType("TicketFilter", {
  description: "Every field given must match.",
  fields: (t) => ({
    ids: t.idList(),
    name: t.string(),
    key: t.string(),
    group: t.string(),
    band: t.string(),
    priority: t.int(),
    createdBefore: t.field({ type: "DateTime" }),
  }),
});

const tickets = {
  type: TicketConnection,
  args: builder.args((t) => ({
    queue: t.field(queueArg),
    state: t.field({ type: TicketStateType, required: true, defaultValue: "WAITING" }),
    where: t.field({ type: TicketFilter }),
    first: t.int({ required: true, defaultValue: 100 }),
    after: t.string(),
  })),
  resolve: (_: unknown, args: ListOptions, context: Context): Promise<TicketPage> =>
    inTurn(context, (db) => listTickets(db, { ...args, where: filterFor(context.grant, args.where) })),
};

builder.queryField("tickets", (t) =>
  t.field({
    ...tickets,
    description:
      "Looks without taking. WAITING tickets come in the order of service (band by band), SCHEDULED ones soonest first, finished ones latest first.",
  }),
);

builder.mutationField("tickets", (t) =>
  t.field({
    ...tickets,
    nullable: true,
    description:
      "The same read as Query.tickets, for looking at the line between two mutations of one request.",
  }),
);
