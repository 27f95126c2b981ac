import { type Ticket, ticketStates } from "../../model/ticket.ts";
import { parseTicketId } from "../../model/ticket-id.ts";
import { builder } from "../builder.ts";

const stateDescriptions = {
  SCHEDULED: "Not due yet: delayed, or backing off before another attempt.",
  WAITING: "In line.",
  CLAIMED: "Leased to a worker.",
  COMPLETED: "Completed by a worker.",
  DRAINED: "Handed out by drainTickets.",
  FAILED: "Out of attempts: a dead letter. Kept until it is requeued or purged.",
  CANCELLED: "Cancelled before it finished.",
};

export const TicketStateType = builder.enumType("TicketState", {
  values: Object.fromEntries(
    ticketStates.map((value) => [value, { value, description: stateDescriptions[value] }]),
  ),
});

export const TicketType = builder.objectRef<Ticket>("Ticket").implement({
  fields: (t) => ({
    id: t.exposeID("id", { description: "A UUID that cannot be guessed." }),
    queue: t.exposeString("queue"),
    name: t.exposeString("name"),
    priority: t.exposeInt("priority", {
      description: "Lower is served first. Equal priorities are served in insertion order.",
    }),
    payload: t.expose("payload", { type: "JSON", nullable: true }),
    state: t.expose("state", { type: TicketStateType }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true }),
  }),
});

builder.queryField("ticket", (t) =>
  t.field({
    type: TicketType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { services }) => services.engine.readTicket(parseTicketId("id", id)),
  }),
);
