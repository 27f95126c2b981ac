import { builder, queueArg, waitArg } from "../builder.ts";
import { TicketType } from "../tickets/ticket.ts";

builder.mutationField("drainTickets", (t) =>
  t.field({
    description:
      "Takes tickets out of the line for good, in the order of service, waiting up to waitMs for the first. Repeat until it answers with none to empty the queue. They stay readable as DRAINED and can be requeued; send a requestId to get the same ones again after a lost answer.",
    type: [TicketType],
    nullable: true,
    args: {
      queue: t.arg(queueArg),
      limit: t.arg.int({ required: true, defaultValue: 1000 }),
      band: t.arg.string(),
      waitMs: t.arg(waitArg),
      requestId: t.arg.id(),
    },
    resolve: (_, args, context) => context.services.engine.drainTickets(context, args),
  }),
);
