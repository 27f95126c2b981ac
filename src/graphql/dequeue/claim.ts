import { mapItems } from "../../model/checks.ts";
import type { Claim } from "../../model/lease.ts";
import type { Exchange } from "../../queue/dequeue/claim-tickets.ts";
import { checkCompletion } from "../../queue/leases/complete-tickets.ts";
import { builder, queueArg, waitArg } from "../builder.ts";
import { CompleteInput, LeaseResultType } from "../leases/lease.ts";
import { TicketType } from "../tickets/ticket.ts";

const ClaimType = builder.objectRef<Claim>("Claim").implement({
  fields: (t) => ({
    lease: t.exposeID("lease", {
      description: "An opaque token for this attempt alone. Every write by the worker presents it.",
    }),
    expiresAt: t.expose("expiresAt", { type: "DateTime" }),
    ticket: t.expose("ticket", { type: TicketType }),
  }),
});

const ExchangeType = builder.objectRef<Exchange>("Exchange").implement({
  fields: (t) => ({
    completed: t.expose("completed", { type: [LeaseResultType] }),
    claims: t.expose("claims", { type: [ClaimType] }),
  }),
});

const claimArgs = builder.args((t) => ({
  queue: t.field(queueArg),
  limit: t.int({ required: true, defaultValue: 1 }),
  band: t.string(),
  leaseMs: t.int(),
  worker: t.string(),
  requestId: t.id(),
}));

builder.mutationFields((t) => ({
  claimTickets: t.field({
    description:
      "Leases tickets in the order of service, waiting up to waitMs for the first. One not settled in time comes back to its old place. A repeat with the same requestId answers with the first call's leases that are still current, and claims afresh only if there are none.",
    type: [ClaimType],
    nullable: true,
    args: { ...claimArgs, waitMs: t.arg(waitArg) },
    resolve: (_, args, context) => context.services.engine.claimTickets(context, args),
  }),
  exchangeTickets: t.field({
    description:
      "Does what completeTickets and then claimTickets would, in one commit. It never waits. If either is refused, neither is applied.",
    type: ExchangeType,
    nullable: true,
    args: { ...claimArgs, complete: t.arg({ type: [CompleteInput], required: true }) },
    resolve: (_, { complete, ...args }, context) =>
      context.services.engine.exchangeTickets(context, mapItems("complete", complete, checkCompletion), args),
  }),
}));
