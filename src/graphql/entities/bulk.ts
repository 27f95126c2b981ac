import {
  type BulkResult,
  cancel,
  changeTickets,
  purge,
  reprioritize,
  requeue,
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

builder.mutationFields((t) => ({
  cancelTickets: t.field({
    ...bulk("Applies to unfinished tickets, and ends a CLAIMED one's lease."),
    resolve: (_, args, { services }) => changeTickets(services.engine, cancel, args),
  }),
  reprioritizeTickets: t.field({
    ...bulk("Applies to unfinished tickets that have another priority. They keep their insertion order."),
    args: { ...selection, priority: t.arg.int({ required: true }) },
    resolve: (_, args, { services }) => changeTickets(services.engine, reprioritize(args.priority), args),
  }),
  requeueTickets: t.field({
    ...bulk("Puts finished tickets back in their old place with fresh attempts, unless their key is in use."),
    resolve: (_, args, { services }) => changeTickets(services.engine, requeue, args),
  }),
  purgeTickets: t.field({
    ...bulk("Deletes for good."),
    resolve: (_, args, { services }) => changeTickets(services.engine, purge, args),
  }),
}));
