import { mapItems } from "../../model/checks.ts";
import type { Step, Ticket } from "../../model/ticket.ts";
import { settle } from "../../queue/leases/settle.ts";
import { ticketNotFound } from "../../queue/tickets/watch-ticket.ts";
import type { Suspension } from "../../queue/workflows/read-suspensions.ts";
import { saveSteps } from "../../queue/workflows/save-steps.ts";
import { signalTicket } from "../../queue/workflows/signal-ticket.ts";
import { checkSuspension, suspension } from "../../queue/workflows/suspend-tickets.ts";
import { builder } from "../builder.ts";
import type { Context } from "../context.ts";
import { LeaseResultType } from "../leases/lease.ts";
import { findTicket, TicketType } from "../tickets/ticket.ts";
import { addToAnswer } from "./answer-size.ts";

async function read(kind: "steps" | "signals", { insertionId }: Ticket, context: Context): Promise<Step[]> {
  const reader = context.services.engine[kind];
  const bytes = await reader.bytes(insertionId);
  if (bytes === 0) return [];
  addToAnswer(context, bytes);
  return reader.list(insertionId);
}

const lists = [
  ["steps", "Step", "What its workers have saved in any attempt, oldest first."],
  ["signals", "Signal", "The signals that it has been sent, oldest first."],
] as const;

for (const [field, typeName, description] of lists) {
  const type = builder.objectRef<Step>(typeName).implement({
    fields: (t) => ({
      name: t.exposeString("name"),
      value: t.expose("value", { type: "JSON", nullable: true }),
      at: t.expose("at", { type: "DateTime" }),
    }),
  });
  builder.objectField(TicketType, field, (t) =>
    t.field({ description, type: [type], resolve: (ticket, _, context) => read(field, ticket, context) }),
  );
}

const SuspensionType = builder.objectRef<Suspension>("Suspension").implement({
  description: "What a suspended ticket waits for. Any one of these brings it back.",
  fields: (t) => ({
    allChildren: t.exposeBoolean("allChildren"),
    steps: t.exposeStringList("steps", { description: "Steps whose children have not all finished." }),
    signals: t.exposeStringList("signals"),
    until: t.expose("until", { type: "DateTime", nullable: true }),
  }),
});

builder.objectField(TicketType, "suspension", (t) =>
  t.field({
    description: "Null unless it is BLOCKED because its worker suspended it.",
    type: SuspensionType,
    nullable: true,
    async resolve({ state, insertionId }, _, context) {
      const found =
        state === "BLOCKED" ? await context.services.engine.readSuspension(insertionId) : undefined;
      if (found) addToAnswer(context, JSON.stringify(found).length);
      return found;
    },
  }),
);

const StepInput = builder.inputType("StepInput", {
  fields: (t) => ({
    lease: t.id({ required: true }),
    name: t.string({ required: true }),
    value: t.field({ type: "JSON" }),
  }),
});

const SuspendInput = builder.inputType("SuspendInput", {
  description:
    "Give at most one of forChildren, forSignal and forAny. A wait that is already over puts the ticket straight back in line.",
  fields: (t) => ({
    lease: t.id({ required: true }),
    forChildren: t.boolean({ description: "Until all its children have finished, however they did." }),
    forSignal: t.string({ description: "Until it has a signal with this name." }),
    forAny: t.stringList({
      description:
        "Until the first of these is over. Each is the name of a step whose children must all finish, or else of a signal.",
    }),
    until: t.field({
      type: "DateTime",
      description: "It comes back by then in any case. Alone, this is a sleep.",
    }),
  }),
});

builder.mutationFields((t) => ({
  saveSteps: t.field({
    description:
      "Stores values for later runs of a ticket, if the lease is current. The first value of a name stays.",
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [StepInput], required: true }) },
    resolve: (_, { inputs }, { services }) => saveSteps(services.engine, inputs),
  }),
  suspendTickets: t.field({
    description:
      "Ends the lease and uses no attempt. The ticket is BLOCKED, and then comes back to its old place.",
    type: [LeaseResultType],
    nullable: true,
    args: { inputs: t.arg({ type: [SuspendInput], required: true }) },
    resolve: (_, { inputs }, { services }) =>
      settle(services.engine, suspension, mapItems("inputs", inputs, checkSuspension)),
  }),
  signalTicket: t.field({
    description:
      "The signal is kept even if the ticket is not waiting for it yet. The first value of a name stays. A new name for a completed ticket is a CONFLICT.",
    type: TicketType,
    nullable: true,
    args: {
      id: t.arg.id({ required: true }),
      name: t.arg.string({ required: true }),
      value: t.arg({ type: "JSON" }),
    },
    async resolve(_, { id, name, value }, context) {
      const ticket = await findTicket(id, context);
      if (!ticket) throw ticketNotFound();
      return signalTicket(context.services.engine, ticket, name, value);
    },
  }),
}));
