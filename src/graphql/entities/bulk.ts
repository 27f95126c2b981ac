import { type GraphQLResolveInfo, Kind } from "graphql";
import { badInput } from "../../model/errors.ts";
import {
  type BulkResult,
  cancel,
  changeTickets,
  purge,
  reprioritize,
  requeue,
  type Selection,
} from "../../queue/change-tickets.ts";
import { builder } from "../builder.ts";
import { TicketStateType } from "./ticket.ts";
import { TicketFilter } from "./ticket-list.ts";

const BulkResultType = builder.objectRef<BulkResult>("BulkResult").implement({
  fields: (t) => ({
    count: t.exposeInt("count", { description: "Tickets that this call changed." }),
    more: t.exposeBoolean("more", { description: "Whether more match. Repeat the call until it is false." }),
  }),
});

const selection = builder.args((t) => ({
  queue: t.string({ required: true }),
  state: t.field({ type: TicketStateType }),
  where: t.field({ type: TicketFilter }),
  limit: t.int({ required: true, defaultValue: 10_000 }),
}));

const bulk = (description: string) =>
  ({
    type: BulkResultType,
    nullable: true,
    args: selection,
    description: `${description} Needs \`state\` or \`where.ids\`, and changes \`limit\` tickets at most.`,
  }) as const;

/** A filter that is null, or whose variable was not sent, would match every ticket. Here that is surely a slip. */
function whole(selection: Selection, { fieldNodes }: GraphQLResolveInfo): Selection {
  const written = fieldNodes[0]?.arguments?.find(({ name }) => name.value === "where")?.value;
  const where: Record<string, unknown> = { ...selection.where };
  const named =
    written?.kind === Kind.OBJECT ? written.fields.map(({ name }) => name.value) : Object.keys(where);
  const empty = named.find((name) => where[name] == null);
  if (empty) throw badInput(`where.${empty}`, "has no value; leave it out to match any");
  return selection;
}

builder.mutationFields((t) => ({
  cancelTickets: t.field({
    ...bulk("Applies to unfinished tickets, and ends a CLAIMED one's lease."),
    resolve: (_, args, { services }, info) => changeTickets(services.engine, cancel, whole(args, info)),
  }),
  reprioritizeTickets: t.field({
    ...bulk("Applies to unfinished tickets that have another priority. They keep their insertion order."),
    args: { ...selection, priority: t.arg.int({ required: true }) },
    resolve: (_, args, { services }, info) =>
      changeTickets(services.engine, reprioritize(args.priority), whole(args, info)),
  }),
  requeueTickets: t.field({
    ...bulk("Puts finished tickets back in their old place with fresh attempts, unless their key is in use."),
    resolve: (_, args, { services }, info) => changeTickets(services.engine, requeue, whole(args, info)),
  }),
  purgeTickets: t.field({
    ...bulk("Deletes for good."),
    resolve: (_, args, { services }, info) => changeTickets(services.engine, purge, whole(args, info)),
  }),
}));
