import { mapItems } from "../../model/checks.ts";
import type { Claim, LeaseResult } from "../../model/lease.ts";
import { checkCompletion } from "../../queue/leases/complete-tickets.ts";
import { checkExtension } from "../../queue/leases/extend-leases.ts";
import { checkFailure } from "../../queue/leases/fail-tickets.ts";
import { checkReleases } from "../../queue/leases/release-tickets.ts";
import { builder, queueArg, waitArg } from "../builder.ts";
import { TicketStateType, TicketType } from "../tickets/ticket.ts";

const ClaimType = builder.objectRef<Claim>("Claim").implement({
  fields: (t) => ({
    lease: t.exposeID("lease", {
      description: "An opaque token for this attempt alone. Every write by the worker presents it.",
    }),
    expiresAt: t.expose("expiresAt", { type: "DateTime" }),
    ticket: t.expose("ticket", { type: TicketType }),
  }),
});

const LeaseOutcome = builder.enumType("LeaseOutcome", {
  values: {
    OK: {
      description:
        "Applied, even late, if the ticket was not yet taken back. A repeated completion answers OK and changes nothing.",
    },
    LEASE_LOST: {
      description: "The ticket was taken back, cancelled or settled another way. Nothing changed.",
    },
  },
});

const LeaseResultType = builder.objectRef<LeaseResult>("LeaseResult").implement({
  description:
    "One for each item, in input order. A lost lease is an answer, not an error: the other items still apply.",
  fields: (t) => ({
    outcome: t.expose("outcome", { type: LeaseOutcome }),
    state: t.expose("state", {
      type: TicketStateType,
      nullable: true,
      description: "The ticket's state after the call. Null when it no longer exists.",
    }),
    expiresAt: t.expose("expiresAt", {
      type: "DateTime",
      nullable: true,
      description: "The lease's new end, after an extension.",
    }),
  }),
});

const CompleteInput = builder.inputType("CompleteInput", {
  fields: (t) => ({
    lease: t.id({ required: true }),
    result: t.field({ type: "JSON" }),
    resultError: t.string({
      description: "In place of a result that could not be stored: why not. Cut like a failure's message.",
    }),
  }),
});

const FailInput = builder.inputType("FailInput", {
  fields: (t) => ({
    lease: t.id({ required: true }),
    message: t.string({
      required: true,
      description: "Never refused: an overlong or unstorable message is cut or mended.",
    }),
    detail: t.string({ description: "The stack and causes. Cut at 16 KiB, never refused." }),
    retry: t.boolean({
      required: true,
      defaultValue: true,
      description: "False makes it a dead letter at once.",
    }),
    retryInMs: t.int({ description: "Replaces the queue's backoff for this retry." }),
  }),
});

const ExtendInput = builder.inputType("ExtendInput", {
  fields: (t) => ({
    lease: t.id({ required: true }),
    leaseMs: t.int({ description: "From now. The length it was claimed with when absent." }),
    progress: t.field({ type: "JSON" }),
  }),
});

builder.mutationFields((t) => ({
  claimTickets: t.field({
    description:
      "Leases tickets in the order of service, waiting up to waitMs for the first. One not settled in time comes back to its old place. A repeat with the same requestId answers with the first call's leases that are still current, and claims afresh only if there are none.",
    type: [ClaimType],
    nullable: true,
    args: {
      queue: t.arg(queueArg),
      limit: t.arg.int({ required: true, defaultValue: 1 }),
      band: t.arg.string(),
      waitMs: t.arg(waitArg),
      leaseMs: t.arg.int(),
      worker: t.arg.string(),
      requestId: t.arg.id(),
    },
    resolve: (_, args, context) => context.services.engine.claimTickets(context, args),
  }),
  completeTickets: t.field({
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [CompleteInput], required: true }) },
    resolve: (_, { inputs }, { services }) =>
      services.engine.completeTickets(mapItems("inputs", inputs, checkCompletion)),
  }),
  failTickets: t.field({
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [FailInput], required: true }) },
    resolve: (_, { inputs }, { services }) =>
      services.engine.failTickets(mapItems("inputs", inputs, checkFailure)),
  }),
  extendLeases: t.field({
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [ExtendInput], required: true }) },
    resolve: (_, { inputs }, { services }) =>
      services.engine.extendLeases(mapItems("inputs", inputs, checkExtension)),
  }),
  releaseTickets: t.field({
    description: "Gives tickets back untried.",
    type: [LeaseResultType],
    nullable: true,
    args: {
      leases: t.arg.idList({ required: true }),
      delayMs: t.arg.int({ required: true, defaultValue: 0 }),
    },
    resolve: (_, { leases, delayMs }, { services }) =>
      services.engine.releaseTickets(checkReleases(leases, delayMs)),
  }),
}));
