import { coversGroup } from "../../model/access.ts";
import { errorFor } from "../../model/errors.ts";
import { configureGroup } from "../../queue/groups/configure-group.ts";
import { groupSettingNames } from "../../queue/groups/group-settings.ts";
import { type Group, readGroup, readGroups, readOldestWait } from "../../queue/groups/read-group.ts";
import { builder } from "../builder.ts";
import { inTurn } from "../context.ts";
import { QueueType } from "../queues/queue.ts";
import { RateLimitInput, RateLimitType, settingValues } from "../queues/queue-settings.ts";
import { readRows } from "../queues/queue-stats.ts";
import { TicketType } from "../tickets/ticket.ts";

const GroupType = builder.objectRef<Group>("Group").implement({
  description:
    "The tickets of a queue that have one `group`. Its settings are those in force: its own, or else the queue's.",
  fields: (t) => ({
    name: t.exposeString("name"),
    waiting: t.exposeInt("waiting"),
    claimed: t.exposeInt("claimed"),
    oldestWaitMs: t.float({
      description: "How long its longest-waiting ticket has been due. Null when none waits.",
      nullable: true,
      resolve: (group, _, context) => inTurn(context, (db) => readOldestWait(db, group)),
    }),
    weight: t.exposeInt("weight"),
    concurrency: t.exposeInt("concurrency", { nullable: true }),
    rateLimit: t.expose("rateLimit", { type: RateLimitType, nullable: true }),
    maxSize: t.exposeInt("maxSize", { nullable: true }),
    paused: t.exposeBoolean("paused", {
      description: "Whether the group itself is paused, whatever its queue is.",
    }),
    pausedUntil: t.expose("pausedUntil", {
      type: "DateTime",
      nullable: true,
      description: "When a pause that a worker asked for ends. Null unless that is all that pauses it.",
    }),
    blockedBy: t.field({
      description:
        "Under strictGroups, what holds it up: a retry, a delayed ticket, a dead letter, or a cancelled ticket that its worker still holds.",
      type: TicketType,
      nullable: true,
      resolve: ({ blockedBy }, _, { services }) => (blockedBy ? services.engine.readTicket(blockedBy) : null),
    }),
  }),
});

builder.objectField(QueueType, "group", (t) =>
  t.field({
    description: "Any name has an answer, since a group needs no creating.",
    type: GroupType,
    args: { name: t.arg.string({ required: true }) },
    resolve(queue, { name }, context) {
      if (!coversGroup(context.grant, name))
        throw errorFor("GROUP_NOT_ALLOWED", "This key may not see that group.");
      return inTurn(context, (db) => readGroup(db.kysely, queue, name));
    },
  }),
);

builder.objectField(QueueType, "groups", (t) =>
  t.field({
    description:
      "The groups that have WAITING tickets or settings of their own: paused ones first, and then the largest. 1,000 at most.",
    type: [GroupType],
    args: { first: t.arg.int({ required: true, defaultValue: 50 }) },
    resolve: (queue, { first }, context) =>
      readRows(context, () => readGroups(context.services.engine.db, queue, first)),
  }),
);

const GroupSettingsInput = builder.inputType("GroupSettingsInput", {
  description: "A field that is absent or null stays as it is.",
  fields: (t) => ({
    weight: t.int({
      description: "Its share of a FAIR queue, from 1 to 1,000; 1 by default. It applies to the backlog too.",
    }),
    concurrency: t.int({ description: "In place of the queue's groupConcurrency." }),
    rateLimit: t.field({ type: RateLimitInput, description: "In place of the queue's groupRateLimit." }),
    maxSize: t.int({
      description:
        "The most BLOCKED, SCHEDULED and WAITING tickets of the group, in place of the queue's groupMaxSize.",
    }),
    paused: t.boolean({
      description:
        "A paused group takes tickets and hands none out. False also ends a pause that a worker asked for.",
    }),
  }),
});

const GroupSetting = builder.enumType("GroupSetting", {
  values: settingValues(groupSettingNames.filter((name) => name !== "paused")),
});

builder.mutationField("configureGroup", (t) =>
  t.field({
    description: "Creates the queue if need be. The settings in `reset` go back to the queue's.",
    type: GroupType,
    nullable: true,
    args: {
      queue: t.arg.string({ required: true }),
      group: t.arg.string({ required: true }),
      settings: t.arg({ type: GroupSettingsInput }),
      reset: t.arg({ type: [GroupSetting] }),
    },
    resolve: (_, { queue, group, settings, reset }, context) =>
      inTurn(context, () =>
        configureGroup(context.services.engine, queue, group, settings ?? {}, reset ?? []),
      ),
  }),
);
