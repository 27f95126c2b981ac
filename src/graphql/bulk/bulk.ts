import { type GraphQLResolveInfo, Kind } from "graphql";
import type { Maybe } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import type { Instant } from "../../model/ticket.ts";
import {
  type BulkResult,
  changeTickets,
  type Selection,
  type SkippedTicket,
} from "../../queue/bulk/change-tickets.ts";
import {
  type Change,
  cancel,
  moveToFront,
  purge,
  purgeUnlessNeeded,
  reprioritize,
  requeue,
  reschedule,
} from "../../queue/bulk/changes.ts";
import { filterFor } from "../../queue/tickets/filter.ts";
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
    UNCHANGED: { description: "It has that priority, due time or place already." },
    EXPIRED: { description: "Its expiresAt would pass before it could run." },
    STILL_NEEDED: {
      description: "A workflow that may yet run needs its result. To purge it all the same, name it by id.",
    },
    DEPENDENCY_FAILED: {
      description:
        "It cannot be requeued while a dependency is a dead letter, cancelled or purged. Requeue that one instead.",
    },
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
    ...bulk(
      "Applies to unfinished tickets, and ends a CLAIMED one's lease. Their children and dependents are cancelled too.",
    ),
    resolve: resolver(() => cancel),
  }),
  reprioritizeTickets: t.field({
    ...bulk("Applies to unfinished tickets that have another priority. They keep their insertion order."),
    args: { ...selection, priority: t.arg.int({ required: true }) },
    resolve: resolver((args: Selection & { priority: number }) => reprioritize(args.priority)),
  }),
  rescheduleTickets: t.field({
    ...bulk("Sets when SCHEDULED and WAITING tickets are due: at runAt, or now if that is absent or past."),
    args: { ...selection, runAt: t.arg({ type: "DateTime" }) },
    resolve: resolver((args: Selection & { runAt?: Maybe<Instant> }) => reschedule(args.runAt)),
  }),
  moveTicketsToFront: t.field({
    ...bulk(
      "Makes SCHEDULED and WAITING tickets due, and puts them first in their bands under any ordering, in insertion order. It does not change the order within a strict group.",
    ),
    resolve: resolver(({ where, limit }) => moveToFront(where?.ids != null && where.ids.length <= limit)),
  }),
  requeueTickets: t.field({
    ...bulk(
      "Puts finished tickets back in their old place with fresh attempts, unless they have expired, their key is in use or a dependency has failed. What they had cancelled is revived.",
    ),
    resolve: resolver(() => requeue),
  }),
  purgeTickets: t.field({
    ...bulk(
      "Deletes for good. It skips completed tickets that a workflow still needs, unless they are named by id.",
    ),
    resolve: resolver(({ state, where }) =>
      !where?.ids && (state === "COMPLETED" || state === "DRAINED") ? purgeUnlessNeeded : purge,
    ),
  }),
}));
