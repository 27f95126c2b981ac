import { eventKinds } from "../../model/ticket.ts";
import { eventCursor, followEvents, type TicketEvent } from "../../queue/events/follow-events.ts";
import { builder, queueArg } from "../builder.ts";
import { TicketType } from "../tickets/ticket.ts";

const TicketEventKind = builder.enumType("TicketEventKind", {
  description:
    "BLOCKED, UNBLOCKED: it began, or ceased, to wait in that state. DUE: a SCHEDULED ticket joined the line. RETRIED: an attempt failed or lapsed, and another will follow. UPDATED: its payload was replaced. RESCHEDULED: it is due at another time, which has not come yet.",
  values: eventKinds,
});

const TicketEventType = builder.objectRef<TicketEvent>("TicketEvent").implement({
  fields: (t) => ({
    cursor: t.string({
      description: "Pass it as `after`, to any replica, to go on from here.",
      resolve: (event) => event.cursor(),
    }),
    kind: t.expose("kind", { type: TicketEventKind }),
    at: t.expose("at", { type: "DateTime" }),
    queue: t.exposeString("queue"),
    ticketId: t.exposeID("ticketId"),
    ticket: t.field({
      description: "The ticket as it is now, which may be past this event. Null once it is deleted.",
      type: TicketType,
      nullable: true,
      resolve: (event) => event.ticket(),
    }),
  }),
});

builder.queryField("eventCursor", (t) =>
  t.string({
    description:
      "The present end of a queue's events. Read it, then subscribe after it, and nothing falls in between.",
    args: { queue: t.arg(queueArg) },
    resolve: (_, { queue }, context) => eventCursor(context.services.engine.db, context, queue),
  }),
);

builder.subscriptionField("ticketEvents", (t) =>
  t.field({
    description:
      "Every change made through any replica or from SQL, once each, in one order for all subscribers. It starts now, or after a cursor; one older than the log (24 hours by default) is CURSOR_EXPIRED.",
    type: TicketEventType,
    args: { queue: t.arg(queueArg), kinds: t.arg({ type: [TicketEventKind] }), after: t.arg.string() },
    subscribe: (_, args, context) => followEvents(context.services.engine, args, context),
    resolve: (event: TicketEvent) => event,
  }),
);
