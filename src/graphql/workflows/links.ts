import type { GraphQLResolveInfo } from "graphql";
import { covers } from "../../model/access.ts";
import { errorFor } from "../../model/errors.ts";
import type { Ticket } from "../../model/ticket.ts";
import type { TicketPage } from "../../queue/tickets/page.ts";
import { type LinkedOptions, listLinked, type Relation } from "../../queue/workflows/read-linked.ts";
import { outcomeFields } from "../access/access-rules.ts";
import { selectedUnder } from "../access/selected-fields.ts";
import { builder } from "../builder.ts";
import { type Context, inTurn } from "../context.ts";
import { TicketCountsType } from "../queues/queue.ts";
import { findTicket, TicketStateType, TicketType } from "../tickets/ticket.ts";
import { TicketConnection } from "../tickets/ticket-list.ts";
import { addToAnswer } from "./answer-size.ts";

/** What a ticket counts for besides its large fields. It also bounds how many one answer can make the server read. */
const ticketBytes = 1000;

function checkOnlyOutcomes(info: GraphQLResolveInfo): void {
  const ofPage = selectedUnder(info.fieldNodes, info);
  const ofEdges = selectedUnder(
    ofPage.filter(({ name }) => name.value === "edges"),
    info,
  );
  const tickets = [...ofPage, ...ofEdges].filter(
    ({ name }) => name.value === "nodes" || name.value === "node",
  );
  const hidden = selectedUnder(tickets, info).find(({ name }) => !outcomeFields.includes(name.value));
  if (hidden)
    throw errorFor(
      "FIELD_NOT_ALLOWED",
      `This key may not see ${hidden.name.value} of a ticket in another queue.`,
    );
}

function listResolver(
  relation: Relation,
): (
  ticket: Ticket,
  options: LinkedOptions,
  context: Context,
  info: GraphQLResolveInfo,
) => Promise<TicketPage> {
  return (ticket, options, context, info) =>
    inTurn(context, async (db) => {
      const { grant } = context;
      // An answer that is full already is refused before more is read. Reading even an empty page counts for something.
      addToAnswer(context, ticketBytes);
      // A worker must not work from some of its inputs only, so none of those is left out.
      const scope = ticket.isOwn && relation !== "dependents" ? { queues: null, groups: null } : grant;
      const page = await listLinked(db, ticket.insertionId, relation, scope, options);
      if (page.tickets.some(({ queue }) => !covers(grant, queue))) checkOnlyOutcomes(info);
      for (const { bytes } of page.tickets) addToAnswer(context, bytes + ticketBytes);
      return page;
    });
}

const pageArgs = builder.args((t) => ({
  first: t.int({ required: true, defaultValue: 100 }),
  after: t.string(),
  state: t.field({ type: TicketStateType }),
}));

builder.objectFields(TicketType, (t) => ({
  dependencies: t.field({
    description: "What it depends on, in the order given. Any that has been deleted is left out.",
    type: TicketConnection,
    args: pageArgs,
    resolve: listResolver("dependencies"),
  }),
  dependents: t.field({
    description: "What depends on it, oldest first.",
    type: TicketConnection,
    args: pageArgs,
    resolve: listResolver("dependents"),
  }),
  children: t.field({
    description: "In the order of their inputs.",
    type: TicketConnection,
    args: { ...pageArgs, step: t.arg.string({ description: "Only those that this step created." }) },
    resolve: listResolver("children"),
  }),
  parent: t.field({
    type: TicketType,
    nullable: true,
    async resolve(ticket, _, context) {
      const id = await context.services.engine.readParentId(ticket.insertionId);
      const parent = id ? await findTicket(id, context) : null;
      if (parent) addToAnswer(context, parent.bytes + ticketBytes);
      return parent;
    },
  }),
  childCounts: t.field({
    description: "Its children by state. A WATCHER may see this.",
    type: TicketCountsType,
    resolve: (ticket, _, { services }) =>
      ticket.childCounts ?? services.engine.readChildCounts(ticket.insertionId),
  }),
}));
