import { checkRange } from "../../model/checks.ts";
import { errorFor } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { type BandStatus, bandStatuses, oldestWaitOf } from "../../queue/queues/band-status.ts";
import {
  type GroupCount,
  type QueueMinute,
  readHistory,
  readTopGroups,
} from "../../queue/queues/read-history.ts";
import { type FailureGroup, readFailureGroups } from "../../queue/search/failure-groups.ts";
import { readWorkers, type Worker } from "../../queue/workers/read-workers.ts";
import { builder } from "../builder.ts";
import { type Context, inTurn } from "../context.ts";
import { fromBacklog } from "./backlogs.ts";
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
    retried: t.exposeInt("retried", {
      description: "Attempts that failed or lapsed, and were followed by another.",
    }),
    drained: t.exposeInt("drained"),
    meanWaitMs: t.exposeFloat("meanWaitMs", { nullable: true }),
  }),
});

const FailureGroupType = builder.objectRef<FailureGroup>("FailureGroup").implement({
  fields: (t) => ({
    reason: t.exposeString("reason", {
      description:
        "The telling line of their last failures, with # for each number or id. A filter takes it as failureReason.",
    }),
    count: t.exposeInt("count"),
    lastAt: t.expose("lastAt", {
      type: "DateTime",
      description: "When the latest of them became a dead letter.",
    }),
  }),
});

const WorkerType = builder.objectRef<Worker>("Worker").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    claimed: t.exposeInt("claimed", { description: "The tickets of this queue that it holds." }),
    lastSeenAt: t.expose("lastSeenAt", {
      type: "DateTime",
      description: "When it last asked for a ticket or renewed a lease. It can be about five seconds behind.",
    }),
  }),
});

/** Under `queues` these fields multiply, and writing out an answer holds up every other call. */
export function readRows<Row>(context: Context, read: () => Promise<Row[]>): Promise<Row[]> {
  return inTurn(context, async () => {
    if (context.statisticsRows >= limits.statisticsRows) {
      const message = `The answer would hold over ${limits.statisticsRows} rows of history, groups, topGroups, failureGroups and workers. Ask for fewer queues or minutes.`;
      throw errorFor("TOO_LARGE", message);
    }
    const rows = await read();
    context.statisticsRows += rows.length;
    return rows;
  });
}

builder.objectFields(QueueType, (t) => ({
  oldestWaitMs: t.float({
    description: "How long the longest-waiting ticket has been due. Null when none waits.",
    nullable: true,
    resolve: (queue, _, context) => fromBacklog(queue, context, oldestWaitOf),
  }),
  bands: t.field({
    description: "Empty unless the queue has bands.",
    type: [Band],
    resolve: (queue, _, context) => fromBacklog(queue, context, (backlog) => bandStatuses(queue, backlog)),
  }),
  topGroups: t.field({
    description: "The groups with the most WAITING tickets, largest first.",
    type: [GroupCountType],
    args: { first: t.arg.int({ required: true, defaultValue: 10 }) },
    resolve(queue, { first }, context) {
      checkRange("first", first, 0, limits.listItems);
      return fromBacklog(queue, context, ({ hasGroups }) =>
        hasGroups ? readRows(context, () => readTopGroups(context.services.engine.db, queue, first)) : [],
      );
    },
  }),
  failureGroups: t.field({
    description: "Dead letters by cause, largest first.",
    type: [FailureGroupType],
    args: { first: t.arg.int({ required: true, defaultValue: 10 }) },
    resolve: (queue, { first }, context) =>
      readRows(context, () => readFailureGroups(context.services.engine.db, queue, first)),
  }),
  workers: t.field({
    description: "The named workers that hold a ticket, or have asked for one in the last minute, by name.",
    type: [WorkerType],
    resolve: (queue, _, context) => readRows(context, () => readWorkers(context.services.engine, queue)),
  }),
  history: t.field({
    description: "A point for each of the latest minutes, oldest first; 1,440 at most.",
    type: [QueueMinuteType],
    args: { minutes: t.arg.int({ required: true, defaultValue: 60 }) },
    resolve: (queue, { minutes }, context) =>
      readRows(context, () => readHistory(context.services.engine.db, queue, minutes)),
  }),
}));
