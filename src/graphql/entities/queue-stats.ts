import { type BandStatus, bandStatuses, oldestWaitOf } from "../../queue/stats/band-status.ts";
import {
  type GroupCount,
  type QueueMinute,
  readHistory,
  readTopGroups,
} from "../../queue/stats/read-history.ts";
import { builder } from "../builder.ts";
import { QueueType } from "./queue.ts";

const Band = builder.objectRef<BandStatus>("Band").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    maxPriority: t.exposeInt("maxPriority"),
    weight: t.exposeInt("weight"),
    slaMs: t.exposeInt("slaMs", { nullable: true }),
    waiting: t.exposeInt("waiting"),
    oldestWaitMs: t.exposeFloat("oldestWaitMs", { nullable: true }),
    breachingSla: t.exposeBoolean("breachingSla", {
      description: "Whether a ticket has now waited longer than slaMs.",
    }),
  }),
});

const GroupCountType = builder.objectRef<GroupCount>("GroupCount").implement({
  fields: (t) => ({ group: t.exposeString("group"), waiting: t.exposeInt("waiting") }),
});

const QueueMinuteType = builder.objectRef<QueueMinute>("QueueMinute").implement({
  fields: (t) => ({
    at: t.expose("at", { type: "DateTime" }),
    created: t.exposeInt("created"),
    served: t.exposeInt("served", { description: "Claimed or drained." }),
    completed: t.exposeInt("completed"),
    failed: t.exposeInt("failed", { description: "Became dead letters." }),
    meanWaitMs: t.exposeFloat("meanWaitMs", { nullable: true }),
  }),
});

builder.objectFields(QueueType, (t) => ({
  oldestWaitMs: t.float({
    description: "How long the longest-waiting ticket has been due. Null when none waits.",
    nullable: true,
    resolve: async (queue, _, { services }) => oldestWaitOf(await services.engine.readBacklog(queue.id)),
  }),
  bands: t.field({
    description: "Empty unless the queue has bands.",
    type: [Band],
    resolve: async (queue, _, { services }) =>
      bandStatuses(queue, await services.engine.readBacklog(queue.id)),
  }),
  topGroups: t.field({
    description: "The groups with the most WAITING tickets, largest first.",
    type: [GroupCountType],
    args: { first: t.arg.int({ required: true, defaultValue: 10 }) },
    resolve: (queue, { first }, { services }) => readTopGroups(services.engine.db, queue, first),
  }),
  history: t.field({
    description: "A point for each of the latest minutes, oldest first; 1,440 at most.",
    type: [QueueMinuteType],
    args: { minutes: t.arg.int({ required: true, defaultValue: 60 }) },
    resolve: (queue, { minutes }, { services }) => readHistory(services.engine.db, queue, minutes),
  }),
}));
