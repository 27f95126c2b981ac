import { mapItems } from "../../model/checks.ts";
import type { LeaseResult } from "../../model/lease.ts";
import { checkLeases } from "../../queue/leases/check-leases.ts";
import { checkCompletion, completion } from "../../queue/leases/complete-tickets.ts";
import { checkExtension, extension } from "../../queue/leases/extend-leases.ts";
import { checkFailure, failure } from "../../queue/leases/fail-tickets.ts";
import { releaseTickets } from "../../queue/leases/release-tickets.ts";
import { settle } from "../../queue/leases/settle.ts";
import { builder } from "../builder.ts";
import { TicketStateType, TicketType } from "../tickets/ticket.ts";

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

export const LeaseResultType = builder.objectRef<LeaseResult>("LeaseResult").implement({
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
      description:
        "The lease's end, after an extension or a check. It is never past the attempt's time limit.",
    }),
  }),
});

export const CompleteInput = builder.inputType("CompleteInput", {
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
    log: t.stringList({
      description: "Lines to add to the ticket's logs. Each is cut at 2,000 characters, and never refused.",
    }),
  }),
});

const PauseScope = builder.enumType("PauseScope", {
  values: {
    GROUP: { description: "The ticket's group. For a ticket without one, nothing else is paused." },
    QUEUE: { description: "The ticket's queue." },
  },
});

builder.queryField("checkLeases", (t) =>
  t.field({
    description:
      "Whether each lease is still current. It changes nothing, so a worker can ask often, and so hear of a cancel soon.",
    type: [LeaseResultType],
    args: { leases: t.arg.idList({ required: true }) },
    resolve: (_, { leases }, { services }) => checkLeases(services.engine, leases),
  }),
);

builder.queryField("leasedTicket", (t) =>
  t.field({
    description:
      "The ticket of a lease, or null if that is no longer current. This is how a worker reads on through its children and dependencies.",
    type: TicketType,
    nullable: true,
    args: { lease: t.arg.id({ required: true }) },
    resolve: (_, { lease }, { services }) => services.engine.readLeased(lease),
  }),
);

builder.mutationFields((t) => ({
  completeTickets: t.field({
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [CompleteInput], required: true }) },
    resolve: (_, { inputs }, { services }) =>
      settle(services.engine, completion, mapItems("inputs", inputs, checkCompletion)),
  }),
  failTickets: t.field({
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [FailInput], required: true }) },
    resolve: (_, { inputs }, { services }) =>
      settle(services.engine, failure, mapItems("inputs", inputs, checkFailure)),
  }),
  extendLeases: t.field({
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [ExtendInput], required: true }) },
    resolve: (_, { inputs }, { services }) =>
      settle(services.engine, extension, mapItems("inputs", inputs, checkExtension)),
  }),
  releaseTickets: t.field({
    description:
      "Gives tickets back untried. With `pause`, nothing of their group or queue is handed out until delayMs has passed.",
    type: [LeaseResultType],
    nullable: true,
    args: {
      leases: t.arg.idList({ required: true }),
      delayMs: t.arg.int({ required: true, defaultValue: 0 }),
      pause: t.arg({ type: PauseScope }),
    },
    resolve: (_, { leases, delayMs, pause }, { services }) =>
      releaseTickets(services.engine, leases, delayMs, pause),
  }),
}));
