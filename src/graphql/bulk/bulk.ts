import { type GraphQLResolveInfo, Kind } from "graphql";
import { badInput } from "../../model/errors.ts";
import {
  type BulkResult,
  type Change,
  cancel,
  changeTickets,
  purge,
  reprioritize,
  requeue,
  type Selection,
  type SkippedTicket,
} from "../../queue/bulk/change-tickets.ts";
import { filterFor } from "../../queue/tickets/find-tickets.ts";
import { builder } from "../builder.ts";
import { type Context, inTurn } from "../context.ts";
import { TicketStateType } from "../tickets/ticket.ts";
import { TicketFilter } from "../tickets/ticket-list.ts";

const SkipReason = builder.enumType("SkipReason", {
  values: {
    NOT_FOUND: { description: "The queue has no ticket with this id that matches the rest of the filter." },
    WRONG_STATE: {
      description: "The change does not apply to its state, or that is not the state asked for.",
    },
    KEY_IN_USE: { description: "It cannot be requeued while an unfinished ticket has its key." },
    UNCHANGED: { description: "It has that priority already." },
    EXPIRED: { description: "It cannot be requeued, since its expiresAt has passed." },
  },
});

const SkippedTicketType = builder.objectRef<SkippedTicket>("SkippedTicket").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    reason: t.expose("reason", { type: SkipReason }),
    state: t.expose("state", { type: TicketStateType, nullable: true }),
  }),
});

const BulkResultType = builder.objectRef<BulkResult>("BulkResult").implement({
  fields: (t) => ({
    count: t.exposeInt("count", { description: "Tickets that this call changed." }),
    more: t.exposeBoolean("more", { description: "Whether more match. Repeat the call until it is false." }),
    skippedCount: t.exposeInt("skippedCount", {
      description:
        "Tickets that matched, or were named by id, and were left as they were. Without ids, the full count comes with the call whose `more` is false.",
    }),
    skipped: t.expose("skipped", { type: [SkippedTicketType], description: "The first hundred of them." }),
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
    description: `${description} Needs \`state\` or \`where.ids\`, and changes \`limit\` tickets at most. A \`where\` that is null, or whose variable is not sent, is refused.`,
  }) as const;

/**
 * A filter that is null, or whose variable was not sent, would match every ticket. That is taken for a mistake and
 * refused.
 */
function refuseMissingFilter({ where }: Selection, { fieldNodes }: GraphQLResolveInfo): void {
  const written = fieldNodes[0]?.arguments?.find(({ name }) => name.value === "where")?.value;
  if (!written) return;
  if (where == null) {
    throw badInput(
      "where",
      "has no value. To change every ticket in the state, leave it out or pass {}",
      "MISSING_FILTER",
    );
  }
  const values: Record<string, unknown> = { ...where };
  const named =
    written.kind === Kind.OBJECT ? written.fields.map(({ name }) => name.value) : Object.keys(values);
  const empty = named.find((name) => values[name] == null);
  if (empty) throw badInput(`where.${empty}`, "has no value; leave it out to match any", "MISSING_FILTER");
}

function resolver<Args extends Selection>(
  changeOf: (args: Args) => Change,
): (root: unknown, args: Args, context: Context, info: GraphQLResolveInfo) => Promise<BulkResult> {
  return (_, args, context, info) => {
    const { engine } = context.services;
    const change = changeOf(args);
    refuseMissingFilter(args, info);
    return inTurn(context, () =>
      changeTickets(engine, change, { ...args, where: filterFor(context.grant, args.where) }),
    );
  };
}

builder.mutationFields((t) => ({
  cancelTickets: t.field({
    ...bulk("Applies to unfinished tickets, and ends a CLAIMED one's lease."),
    resolve: resolver(() => cancel),
  }),
  reprioritizeTickets: t.field({
    ...bulk("Applies to unfinished tickets that have another priority. They keep their insertion order."),
    args: { ...selection, priority: t.arg.int({ required: true }) },
    resolve: resolver((args: Selection & { priority: number }) => reprioritize(args.priority)),
  }),
  requeueTickets: t.field({
    ...bulk(
      "Puts finished tickets back in their old place with fresh attempts, unless they have expired or their key is in use.",
    ),
    resolve: resolver(() => requeue),
  }),
  purgeTickets: t.field({ ...bulk("Deletes for good."), resolve: resolver(() => purge) }),
}));
