import { mapItems, within } from "../../model/checks.ts";
import { aboutOneInput } from "../../model/errors.ts";
import { checkInput } from "../../queue/create/check-input.ts";
import { builder, queueArg, waitArg } from "../builder.ts";
import { TicketType } from "../tickets/ticket.ts";

const TicketInput = builder.inputType("TicketInput", {
  fields: (t) => ({
    name: t.string({ required: true }),
    priority: t.int({
      description:
        "-32768 to 32767. When absent it is 0 for a new ticket, and leaves a key's holder as it is.",
    }),
    payload: t.field({ type: "JSON" }),
    key: t.string({
      description:
        "One unfinished ticket of a queue has a given key. Another create with it adds none: if name, group and payload are the same it answers with that ticket, which takes the more urgent priority and the earlier first due time, and if they are not it is a CONFLICT.",
    }),
    group: t.string({
      description: "A tenant, customer or resource: the unit of the queue's groupConcurrency.",
    }),
    delayMs: t.int({ description: "Give at most one of delayMs and runAt." }),
    runAt: t.field({ type: "DateTime" }),
    deadline: t.field({ type: "DateTime", description: "Orders a DEADLINE queue." }),
    maxAttempts: t.int({ description: "The queue's setting when absent." }),
  }),
});

const options = builder.args((t) => ({
  queue: t.field(queueArg),
  waitMs: t.field(waitArg),
  requestId: t.id(),
}));

builder.mutationFields((t) => ({
  createTicket: t.field({
    description:
      "Answers once the ticket is committed. A queue comes into being with its first ticket. A full queue is waited on for waitMs, then QUEUE_FULL. A requestId belongs to one API key, queue and operation. Repeated within an hour, on any replica, it answers with the first call's tickets and changes nothing; with other arguments it is a CONFLICT.",
    type: TicketType,
    nullable: true,
    args: { input: t.arg({ type: TicketInput, required: true }), ...options },
    async resolve(_, args, context) {
      const draft = within("input", () => checkInput(args.input));
      try {
        return (await context.services.engine.createTickets(context, "createTicket", [draft], args))[0];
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
      context.services.engine.createTickets(
        context,
        "createTickets",
        mapItems("inputs", args.inputs, checkInput),
        args,
      ),
  }),
}));
