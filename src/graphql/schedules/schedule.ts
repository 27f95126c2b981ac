import { problemWithTiming } from "../../queue/schedules/cron.ts";
import { runSchedule } from "../../queue/schedules/run-schedule.ts";
import {
  putSchedule,
  readSchedules,
  removeSchedule,
  type Schedule,
  type TicketTemplate,
} from "../../queue/schedules/schedules.ts";
import { builder, queueArg } from "../builder.ts";
import { inTurn } from "../context.ts";
import { TicketType } from "../tickets/ticket.ts";

const TicketTemplateType = builder.objectRef<TicketTemplate>("TicketTemplate").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    priority: t.exposeInt("priority"),
    payload: t.expose("payload", { type: "JSON", nullable: true }),
    key: t.exposeString("key", { nullable: true }),
    group: t.exposeString("group", { nullable: true }),
    timeoutMs: t.exposeInt("timeoutMs", { nullable: true }),
    ttlMs: t.exposeInt("ttlMs", { nullable: true }),
    tags: t.stringList({ resolve: (template) => template.tags ?? [] }),
    metadata: t.expose("metadata", { type: "JSON", nullable: true }),
  }),
});

const ScheduleType = builder.objectRef<Schedule>("Schedule").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    queue: t.exposeString("queue"),
    cron: t.exposeString("cron"),
    timezone: t.exposeString("timezone"),
    ticket: t.expose("ticket", { type: TicketTemplateType }),
    nextRunAt: t.expose("nextRunAt", {
      type: "DateTime",
      nullable: true,
      description: "In the past while a tick waits for room in a full queue.",
    }),
    error: t.string({
      description:
        "Why the replica that answers cannot work out this schedule's ticks, if it cannot. Another replica may.",
      nullable: true,
      resolve: problemWithTiming,
    }),
    lastRunAt: t.expose("lastRunAt", { type: "DateTime", nullable: true }),
  }),
});

const TicketTemplateInput = builder.inputType("TicketTemplateInput", {
  description: "A tick adds nothing while an unfinished ticket has this key.",
  fields: (t) => ({
    name: t.string({ required: true }),
    priority: t.int({ required: true, defaultValue: 0 }),
    payload: t.field({ type: "JSON" }),
    key: t.string(),
    group: t.string(),
    timeoutMs: t.int(),
    ttlMs: t.int({ description: "From the moment that the tick creates the ticket." }),
    tags: t.stringList(),
    metadata: t.field({ type: "JSON" }),
  }),
});

builder.queryField("schedules", (t) =>
  t.field({
    type: [ScheduleType],
    resolve: (_, _args, context) => inTurn(context, (db) => readSchedules(db, context.grant)),
  }),
);

builder.mutationFields((t) => ({
  putSchedule: t.field({
    description:
      "One ticket for each tick, however many replicas run. Ticks missed while all were down yield one.",
    type: ScheduleType,
    nullable: true,
    args: {
      name: t.arg.string({ required: true }),
      cron: t.arg.string({ required: true }),
      timezone: t.arg.string({ required: true, defaultValue: "UTC" }),
      queue: t.arg(queueArg),
      ticket: t.arg({ type: TicketTemplateInput, required: true }),
    },
    resolve: (_, args, context) =>
      inTurn(context, (db) => putSchedule(db.kysely, context.grant, args, "api")),
  }),
  runSchedule: t.field({
    description:
      "Creates the schedule's ticket now, as createTicket would from its template. Its ticks stay as they are.",
    type: TicketType,
    nullable: true,
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, context) => runSchedule(context.services.engine, context, name),
  }),
  removeSchedule: t.boolean({
    nullable: true,
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, context) => inTurn(context, (db) => removeSchedule(db, context.grant, name)),
  }),
}));
