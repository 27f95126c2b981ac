import { covers } from "../../model/access.ts";
import type { Queue } from "../../model/queue.ts";
import { countName, type TicketCounts, ticketStates } from "../../model/states.ts";
import { readQueues } from "../../queue/queues/read-queues.ts";
import { followQueue } from "../../queue/queues/watch-queue.ts";
import { builder, queueArg } from "../builder.ts";
import { inTurn } from "../context.ts";
import { fromBacklog, withBacklogs } from "./backlogs.ts";

export const TicketCountsType = builder.objectRef<TicketCounts>("TicketCounts").implement({
  fields: (t) => Object.fromEntries(ticketStates.map(countName).map((name) => [name, t.exposeInt(name)])),
});

export const QueueType = builder.objectRef<Queue>("Queue").implement({
  fields: (t) => ({
    id: t.exposeID("name", { description: "The name again, for clients' caches." }),
    name: t.exposeString("name"),
    paused: t.exposeBoolean("paused"),
    pausedUntil: t.expose("pausedUntil", {
      type: "DateTime",
      nullable: true,
      description: "When a pause that a worker asked for ends. Null unless that is all that pauses it.",
    }),
    counts: t.field({
      description: "Exact, and as cheap at ten million tickets as at ten.",
      type: TicketCountsType,
      resolve: (queue, _, context) => fromBacklog(queue, context, ({ counts }) => counts),
    }),
  }),
});

builder.queryFields((t) => ({
  queue: t.field({
    type: QueueType,
    nullable: true,
    args: { name: t.arg(queueArg) },
    resolve: (_, { name }, { services }) => services.engine.readQueue(name),
  }),
  queues: t.field({
    type: [QueueType],
    async resolve(_, _args, context, info) {
      const queues = (await inTurn(context, readQueues)).filter(({ name }) => covers(context.grant, name));
      return withBacklogs(queues, context, info);
    },
  }),
}));

builder.subscriptionField("queueUpdates", (t) =>
  t.field({
    description: "The queue now, then as it changes; a few times a second at most.",
    type: QueueType,
    args: { name: t.arg(queueArg) },
    subscribe: (_, { name }, { services, cancellation }) => followQueue(services.engine, name, cancellation),
    resolve: (queue: Queue) => queue,
  }),
);
