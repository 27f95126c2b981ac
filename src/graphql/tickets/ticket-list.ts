import type { Ticket } from "../../model/ticket.ts";
import { searchTickets } from "../../queue/search/search-tickets.ts";
import { filterFor } from "../../queue/tickets/filter.ts";
import { type ListOptions, listTickets } from "../../queue/tickets/list-tickets.ts";
import type { TicketPage } from "../../queue/tickets/page.ts";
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
    endCursor: t.string({ nullable: true, resolve: (page) => page.resumeAt ?? cursorAt(page, -1) }),
  }),
});

export const TicketConnection = builder.objectRef<TicketPage>("TicketConnection").implement({
  fields: (t) => ({
    nodes: t.field({ type: [TicketType], resolve: (page) => page.tickets }),
    edges: t.field({
      type: [TicketEdge],
      resolve: (page) => page.tickets.map((node) => ({ cursor: page.cursorOf(node), node })),
    }),
    pageInfo: t.field({ type: PageInfo, resolve: (page) => page }),
    totalCount: t.int({
      description: "How many match on all pages. Null when counting them would take over about a second.",
      nullable: true,
      resolve: (page, _, context) => inTurn(context, page.count),
    }),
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
    createdAfter: t.field({ type: "DateTime" }),
    finishedBefore: t.field({
      type: "DateTime",
      description:
        "Give it `now` in a series of requeues, to leave alone the tickets that fail again meanwhile.",
    }),
    keyword: t.string({
      description:
        "Its key, its group or one of its tags is this; or its id starts with these eight or more characters; or its name, its payload's JSON or its last failure has this in it in any letter case.",
    }),
    tag: t.string(),
    payload: t.field({
      type: "JSON",
      description: "The payload contains this, as with Postgres's @> operator. At most 8 KiB.",
    }),
    text: t.string({
      description: "The name, or the last failure's message, has this in it in any letter case.",
    }),
    failureReason: t.string({ description: "It is a dead letter in the FailureGroup with this reason." }),
    worker: t.string({ description: "Who holds it, or held it when it finished." }),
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

builder.queryField("searchTickets", (t) =>
  t.field({
    description:
      "Finds tickets in any state, newest first. Without `queue` it looks in every queue that the key may see. A page ends after about a second of searching, perhaps with no tickets, so go on from endCursor while hasNextPage is true.",
    type: TicketConnection,
    args: {
      queue: t.arg.string(),
      where: t.arg({ type: TicketFilter, required: true }),
      first: t.arg.int({ required: true, defaultValue: 50 }),
      after: t.arg.string(),
    },
    resolve: (_, args, context) => inTurn(context, (db) => searchTickets(db, context.grant, args)),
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
