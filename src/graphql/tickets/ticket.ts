import { covers, coversGroup } from "../../model/access.ts";
import { checkWait } from "../../model/checks.ts";
import { states, ticketStates } from "../../model/states.ts";
import type { Failure, Place, Ticket } from "../../model/ticket.ts";
import { optionalFieldList } from "../../model/ticket-fields.ts";
import { parseTicketId } from "../../model/ticket-id.ts";
import { noPosition } from "../../queue/tickets/read-positions.ts";
import type { StoredTicket } from "../../queue/tickets/read-tickets.ts";
import { updateTicket } from "../../queue/tickets/update-ticket.ts";
import { awaitTicket, followTicket, ticketNotFound } from "../../queue/tickets/watch-ticket.ts";
import { builder, waitArg } from "../builder.ts";
import type { Context } from "../context.ts";

export const TicketStateType = builder.enumType("TicketState", {
  values: Object.fromEntries(
    ticketStates.map((value) => [value, { value, description: states[value].description }]),
  ),
});

const CancelReason = builder.enumType("CancelReason", {
  values: {
    REQUESTED: { description: "By cancelTickets." },
    EXPIRED: { description: "Its expiresAt passed before it could run, or run again." },
    DEPENDENCY: {
      description:
        "A dependency became a dead letter, or was cancelled or purged. Requeueing that revives it.",
    },
    PARENT: { description: "An ancestor was cancelled or purged. Requeueing that revives it." },
  },
});

const FailureType = builder.objectRef<Failure>("Failure").implement({
  fields: (t) => ({
    attempt: t.exposeInt("attempt"),
    at: t.expose("at", { type: "DateTime" }),
    message: t.exposeString("message"),
    summary: t.exposeString("summary", {
      description:
        "The line of the message that tells most, such as the last of a Python traceback, without colour codes.",
    }),
    detail: t.exposeString("detail", {
      nullable: true,
      description: "The stack and causes, if the worker sent them.",
    }),
    worker: t.exposeString("worker", { nullable: true }),
  }),
});

const noTags: string[] = [];

function placeOf(ticket: Ticket, { services }: Context): Place | Promise<Place> {
  return (
    ticket.place ??
    (ticket.state === "WAITING" ? services.engine.readPosition(ticket.insertionId) : noPosition)
  );
}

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
    band: t.exposeString("band", { nullable: true }),
    attempt: t.exposeInt("attempt", { description: "Attempts begun so far." }),
    maxAttempts: t.exposeInt("maxAttempts"),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    runAt: t.expose("runAt", { type: "DateTime", description: "When it became, or becomes, due." }),
    startedAt: t.expose("startedAt", {
      type: "DateTime",
      nullable: true,
      description: "When its latest attempt began.",
    }),
    worker: t.exposeString("worker", {
      nullable: true,
      description: "Who holds it, or held it when it finished.",
    }),
    tags: t.stringList({ resolve: (ticket) => ticket.optionalFields?.tags ?? noTags }),
    leaseExpiresAt: t.expose("leaseExpiresAt", { type: "DateTime", nullable: true }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true }),
    result: t.expose("result", {
      type: "JSON",
      nullable: true,
      description: "What the worker completed it with.",
    }),
    resultError: t.exposeString("resultError", {
      nullable: true,
      description: "Why a completed ticket has no result: what its handler returned could not be stored.",
    }),
    cancelReason: t.expose("cancelReason", {
      type: CancelReason,
      nullable: true,
      description: "Null unless it is CANCELLED.",
    }),
    duplicate: t.boolean({
      description:
        "True only in a create's answer, when this ticket already held the key and no new one was added.",
      resolve: (ticket) => ticket.duplicate ?? false,
    }),
    progress: t.expose("progress", {
      type: "JSON",
      nullable: true,
      description: "What the worker last reported while holding it.",
    }),
    failures: t.field({
      description: "Failed and lapsed attempts, oldest first; the latest 25.",
      type: [FailureType],
      resolve: (ticket, _, { services }) => services.engine.readFailures(ticket.insertionId),
    }),
    position: t.int({
      description:
        "Place in line within its band; 1 is next. Null unless WAITING, or with over 100,000 ahead.",
      nullable: true,
      resolve: async (ticket, _, context) => (await placeOf(ticket, context)).position,
    }),
    ticketsAhead: t.int({
      description:
        "How many tickets of all bands will be served before it, if no more arrive. With bands it can be off by about one turn of its band. Null when position is.",
      nullable: true,
      resolve: async (ticket, _, context) => (await placeOf(ticket, context)).ticketsAhead,
    }),
    estimatedWaitMs: t.float({
      description:
        "How long it and the tickets ahead take at the queue's recent rate of service. Null when either is unknown.",
      nullable: true,
      resolve: async (ticket, _, context) => (await placeOf(ticket, context)).estimatedWaitMs,
    }),
  }),
});

for (const [name, { type, shown }] of optionalFieldList) {
  if (!shown || type === "Tags" || type === "OnDuplicate") continue;
  builder.objectField(TicketType, name, (t) =>
    t.field({ type, nullable: true, resolve: (ticket) => ticket.optionalFields?.[name] }),
  );
}

/** A ticket in a queue or group that the key does not cover is the same as none. */
export async function findTicket(id: string, { services, grant }: Context): Promise<StoredTicket | null> {
  const ticket = await services.engine.readTicket(parseTicketId("id", id));
  return ticket && covers(grant, ticket.queue) && coversGroup(grant, ticket.optionalFields?.group)
    ? ticket
    : null;
}

builder.queryField("ticket", (t) =>
  t.field({
    description:
      "With waitMs, answers as soon as the ticket has finished, or with its state when the time is up.",
    type: TicketType,
    nullable: true,
    args: { id: t.arg.id({ required: true }), waitMs: t.arg(waitArg) },
    async resolve(_, { id, waitMs }, context) {
      checkWait(waitMs);
      const ticket = await findTicket(id, context);
      return ticket && awaitTicket(context.services.engine, ticket, waitMs, context.cancellation);
    },
  }),
);

builder.mutationField("updateTicket", (t) =>
  t.field({
    description:
      "Replaces the payload of a dead letter, or of a ticket that waits; null removes it. In any other state it is a CONFLICT. A dead letter stays one until it is requeued.",
    type: TicketType,
    nullable: true,
    args: { id: t.arg.id({ required: true }), payload: t.arg({ type: "JSON" }) },
    async resolve(_, { id, payload }, context) {
      const ticket = await findTicket(id, context);
      if (!ticket) throw ticketNotFound();
      return updateTicket(context.services.engine, ticket, payload);
    },
  }),
);

builder.subscriptionField("ticketUpdates", (t) =>
  t.field({
    description:
      "The ticket now, then whenever its state, progress, position or childCounts change. Ends when it has finished, or with NOT_FOUND when it does not exist.",
    type: TicketType,
    args: { id: t.arg.id({ required: true }) },
    async subscribe(_, { id }, context) {
      const ticket = await findTicket(id, context);
      if (!ticket) throw ticketNotFound();
      return followTicket(context.services.engine, ticket, context.cancellation);
    },
    resolve: (ticket: Ticket) => ticket,
  }),
);
