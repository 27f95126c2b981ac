import type { Queue, QueueSettings, RateLimit } from "../../model/queue.ts";
import { enumName } from "../../model/queue.ts";
import { settingNames } from "../../queue/queues/check-settings.ts";
import { configureQueue, deleteQueue, setPaused } from "../../queue/queues/configure-queue.ts";
import { builder } from "../builder.ts";
import { inTurn } from "../context.ts";
import { QueueType } from "./queue.ts";

const Ordering = builder.enumType("Ordering", {
  description: "Which ticket is next. Ties go to the earlier insertion.",
  values: {
    PRIORITY: {},
    FIFO: {},
    AGING: {
      description:
        "Priority that improves by one for every agingMs since the ticket first came due, so none starves.",
    },
    DEADLINE: { description: "Earliest deadline first; tickets without one come last." },
    PAYLOAD: { description: "By the number at payloadPath; tickets without one come last." },
    FAIR: {
      description:
        "By priority. Within a priority, groups take turns by their weights, and each group's tickets keep their insertion order. Tickets without a group take turns as one group.",
    },
  },
});

const Reserve = builder.objectRef<NonNullable<Queue["reserve"]>>("Reserve").implement({
  fields: (t) => ({ size: t.exposeInt("size"), maxPriority: t.exposeInt("maxPriority") }),
});

export const RateLimitType = builder.objectRef<RateLimit>("RateLimit").implement({
  fields: (t) => ({ count: t.exposeInt("count"), perMs: t.exposeInt("perMs") }),
});

const QueueSettingsType = builder.objectRef<QueueSettings>("QueueSettings").implement({
  fields: (t) => ({
    ordering: t.expose("ordering", { type: Ordering }),
    agingMs: t.exposeInt("agingMs"),
    payloadPath: t.exposeStringList("payloadPath", { nullable: true }),
    payloadDescending: t.exposeBoolean("payloadDescending"),
    maxSize: t.exposeInt("maxSize", { nullable: true }),
    reserve: t.expose("reserve", { type: Reserve, nullable: true }),
    leaseMs: t.exposeInt("leaseMs"),
    timeoutMs: t.exposeInt("timeoutMs", { nullable: true }),
    maxAttempts: t.exposeInt("maxAttempts"),
    retryDelayMs: t.exposeInt("retryDelayMs"),
    maxRetryDelayMs: t.exposeInt("maxRetryDelayMs"),
    retentionSeconds: t.exposeInt("retentionSeconds"),
    concurrency: t.exposeInt("concurrency", { nullable: true }),
    groupConcurrency: t.exposeInt("groupConcurrency", { nullable: true }),
    rateLimit: t.expose("rateLimit", { type: RateLimitType, nullable: true }),
    groupRateLimit: t.expose("groupRateLimit", { type: RateLimitType, nullable: true }),
    groupMaxSize: t.exposeInt("groupMaxSize", { nullable: true }),
    strictGroups: t.exposeBoolean("strictGroups"),
  }),
});

builder.objectField(QueueType, "settings", (t) =>
  t.field({ type: QueueSettingsType, resolve: (queue) => queue }),
);

const required = { required: true } as const;

const BandInput = builder.inputType("BandInput", {
  description:
    "A range of priorities with a share of the service. A ticket belongs to the first band whose maxPriority covers it, else to the last. Calls that name no band are shared by weight among the bands that have work.",
  fields: (t) => ({
    name: t.string(required),
    maxPriority: t.int(required),
    weight: t.int(required),
    slaMs: t.int({ description: "The longest that a ticket of this band should wait." }),
  }),
});

const ReserveInput = builder.inputType("ReserveInput", {
  description: "The last `size` places of maxSize go only to tickets whose priority is maxPriority or lower.",
  fields: (t) => ({ size: t.int(required), maxPriority: t.int(required) }),
});

export const RateLimitInput = builder.inputType("RateLimitInput", {
  description:
    "At most `count` tickets are handed out in any window of perMs, by the claims and drains of all replicas together.",
  fields: (t) => ({ count: t.int(required), perMs: t.int(required) }),
});

const QueueSettingsInput = builder.inputType("QueueSettingsInput", {
  description: "A field that is absent or null stays as it is.",
  fields: (t) => ({
    ordering: t.field({
      type: Ordering,
      description:
        "PRIORITY by default. A change of ordering or bands also applies to the tickets already there.",
    }),
    agingMs: t.int({ description: "60,000 by default." }),
    payloadPath: t.stringList(),
    payloadDescending: t.boolean(),
    bands: t.field({ type: [BandInput] }),
    maxSize: t.int({
      description:
        "The most BLOCKED, SCHEDULED and WAITING tickets, exact across replicas. Suspended tickets do not count. Children, and tickets coming back, are never refused.",
    }),
    reserve: t.field({ type: ReserveInput }),
    leaseMs: t.int({ description: "Five minutes by default." }),
    timeoutMs: t.int({
      description:
        "The longest that one attempt may run, for each ticket that has no limit of its own. It applies from the next claim.",
    }),
    maxAttempts: t.int({
      description:
        "For tickets created from now on; 5 by default. A lapsed lease uses an attempt up; a release does not.",
    }),
    retryDelayMs: t.int({ description: "The first backoff, 1,000 by default. It doubles, with jitter." }),
    maxRetryDelayMs: t.int({ description: "One hour by default." }),
    retentionSeconds: t.int({
      description: "How long COMPLETED, DRAINED and CANCELLED tickets stay readable. Seven days by default.",
    }),
    concurrency: t.int({
      description:
        "The most CLAIMED tickets at once, exact across replicas. Drains ignore this and groupConcurrency.",
    }),
    groupConcurrency: t.int({
      description:
        "The most CLAIMED tickets of one group at once. A group at its limit never holds the others up.",
    }),
    rateLimit: t.field({ type: RateLimitInput }),
    groupRateLimit: t.field({
      type: RateLimitInput,
      description: "The rateLimit of each group that has none of its own.",
    }),
    groupMaxSize: t.int({ description: "The maxSize of each group that has none of its own." }),
    strictGroups: t.boolean({
      description:
        "Each group's tickets run one at a time, in insertion order and whatever their priorities. A delayed ticket or a retry holds up those after it, and so does a dead letter until it is requeued or purged.",
    }),
  }),
});

/** The values of an enum that names settings, such as MAX_SIZE for maxSize. */
export function settingValues<Name extends string>(names: Name[]): Record<string, { value: Name }> {
  return Object.fromEntries(names.map((value) => [enumName(value), { value }]));
}

const QueueSetting = builder.enumType("QueueSetting", { values: settingValues(settingNames) });

const named = builder.args((t) => ({ name: t.string(required) }));

builder.mutationFields((t) => ({
  configureQueue: t.field({
    description: "Creates the queue if need be. The settings in `reset` go back to their defaults.",
    type: QueueType,
    nullable: true,
    args: { ...named, settings: t.arg({ type: QueueSettingsInput }), reset: t.arg({ type: [QueueSetting] }) },
    resolve: (_, { name, settings, reset }, context) =>
      inTurn(context, () => configureQueue(context.services.engine, name, settings ?? {}, reset ?? [])),
  }),
  pauseQueue: t.field({
    description: "A paused queue takes tickets and hands none out. Creates the queue if need be.",
    type: QueueType,
    nullable: true,
    args: named,
    resolve: (_, { name }, { services }) => setPaused(services.engine, name, true),
  }),
  resumeQueue: t.field({
    description: "Also ends a pause that a worker asked for.",
    type: QueueType,
    nullable: true,
    args: named,
    resolve: (_, { name }, { services }) => setPaused(services.engine, name, false),
  }),
  deleteQueue: t.boolean({
    description:
      "CONFLICT while it has unfinished tickets or dead letters. False when there is no such queue.",
    nullable: true,
    args: named,
    resolve: (_, { name }, context) => inTurn(context, () => deleteQueue(context.services.engine, name)),
  }),
}));
