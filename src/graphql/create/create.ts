import type { InputFieldRef } from "@pothos/core";
import { mapItems, within } from "../../model/checks.ts";
import { aboutOneInput } from "../../model/errors.ts";
import { type OptionalFieldName, type OptionalValues, optionalFieldList } from "../../model/ticket-fields.ts";
import { checkInput } from "../../queue/create/check-input.ts";
import { createTickets } from "../../queue/create/create-tickets.ts";
import { builder, queueArg, type Types, waitArg } from "../builder.ts";
import { TicketType } from "../tickets/ticket.ts";

type Inputs = {
  [Name in OptionalFieldName]-?: InputFieldRef<
    PothosSchemaTypes.ExtendDefaultTypes<Types>,
    OptionalValues[Name]
  >;
};

const OnDuplicate = builder.enumType("OnDuplicate", {
  description:
    "What a create does when an unfinished ticket has its key. One of another group is always a CONFLICT.",
  values: {
    KEEP: {
      description:
        "If name and payload are the same, it answers with that ticket, which takes the more urgent priority and the earlier first due time. Otherwise it is a CONFLICT.",
    },
    REPLACE: {
      description:
        "That ticket becomes what this input describes, and keeps its id and due time. If it has ever been claimed it is left alone, and one BLOCKED successor waits for it to end. Later creates then replace the successor.",
    },
    DEBOUNCE: { description: "As REPLACE, and the due time moves to that of this create." },
  },
});

function optionalInputs(
  t: PothosSchemaTypes.InputFieldBuilder<PothosSchemaTypes.ExtendDefaultTypes<Types>, "InputObject">,
): Inputs {
  return Object.fromEntries(
    optionalFieldList.map(([name, { type, description }]) => [
      name,
      type === "Tags"
        ? t.stringList({ description })
        : t.field({ type: type === "OnDuplicate" ? OnDuplicate : type, description }),
    ]),
  ) as Inputs;
}

const TicketInput = builder.inputType("TicketInput", {
  fields: (t) => ({
    name: t.string({ required: true }),
    priority: t.int({
      description:
        "-32768 to 32767. When absent it is the parent's or else 0 for a new ticket, and leaves a key's holder as it is.",
    }),
    payload: t.field({ type: "JSON" }),
    ...optionalInputs(t),
    dependsOn: t.idList({
      description:
        "Tickets, of any queue that the key may use, that must complete first. They become at least as urgent as this one.",
    }),
    dependsOnInputs: t.intList({
      description: "The same, for earlier inputs of this call, by index from 0.",
    }),
    runIfFailed: t.boolean({
      description:
        "It runs once its dependencies have all finished, however they did. Otherwise one that does not complete cancels it.",
    }),
  }),
});

const ParentInput = builder.inputType("ParentInput", {
  description:
    "Makes the tickets children of the one that a worker holds. They take its priority and group unless they give their own, and are never refused for room.",
  fields: (t) => ({
    lease: t.id({ required: true }),
    step: t.string({
      required: true,
      description:
        "Their ids are stored as the parent's step of this name. A repeat, in any attempt, answers with the first call's tickets.",
    }),
  }),
});

const options = builder.args((t) => ({
  queue: t.field(queueArg),
  waitMs: t.field(waitArg),
  requestId: t.id(),
  parent: t.field({ type: ParentInput }),
}));

builder.mutationFields((t) => ({
  createTicket: t.field({
    description:
      "Answers once the ticket is committed. A queue comes into being with its first ticket. A full queue is waited on for waitMs, then QUEUE_FULL. A requestId belongs to one API key, queue and operation. Repeated within an hour, on any replica, it answers with the first call's tickets and changes nothing; with other arguments it is a CONFLICT.",
    type: TicketType,
    nullable: true,
    args: { input: t.arg({ type: TicketInput, required: true }), ...options },
    async resolve(_, args, context) {
      const input = within("input", () => checkInput(args.input));
      try {
        return (await createTickets(context.services.engine, context, "createTicket", [input], args))[0];
      } catch (error) {
        throw aboutOneInput(error);
      }
    },
  }),
  createTickets: t.field({
    description: "All or none. Inserted and answered in input order.",
    type: [TicketType],
    nullable: true,
    args: { inputs: t.arg({ type: [TicketInput], required: true }), ...options },
    resolve: (_, args, context) =>
      createTickets(
        context.services.engine,
        context,
        "createTickets",
        mapItems("inputs", args.inputs, checkInput),
        args,
      ),
  }),
}));
