import { type Expression, type Kysely, type Selectable, type SqlBool, sql } from "kysely";
import { readClock } from "../../db/clock.ts";
import type { Database } from "../../db/database.ts";
import { requireRelease, requireTicketFields } from "../../db/require-release.ts";
import type { Tables } from "../../db/tables.ts";
import type { Grant } from "../../model/access.ts";
import { checkIdentifier, within } from "../../model/checks.ts";
import { errorFor } from "../../model/errors.ts";
import { jsonText } from "../../model/json-text.ts";
import { nextTick, type Timing } from "../../model/next-tick.ts";
import type { Instant, TicketInput } from "../../model/ticket.ts";
import { type CheckedInput, checkInput } from "../create/check-input.ts";
import { checkTiming, hasStepWithoutRange } from "./cron.ts";

export type TicketTemplate = Pick<
  TicketInput,
  "name" | "payload" | "key" | "group" | "timeoutMs" | "ttlMs" | "tags" | "metadata"
> & { priority: number };

export interface ScheduleInput extends Timing {
  name: string;
  queue: string;
  ticket: TicketTemplate;
}

export interface Schedule extends ScheduleInput {
  nextRunAt: Instant | null;
  lastRunAt: Instant | null;
}

const requireSteps = requireRelease("0.2.0", "a cron step without a range");

function toSchedule({
  ticketName,
  priority,
  payload,
  key,
  groupName,
  timeoutMs,
  ttlMs,
  tags,
  metadata,
  ...rest
}: Selectable<Tables["schedules"]>): Schedule {
  return {
    ...rest,
    ticket: { name: ticketName, priority, payload, key, group: groupName, timeoutMs, ttlMs, tags, metadata },
  };
}

/** Whether a stored schedule is for a queue that the caller's key covers. */
const isCovered = ({ queues }: Grant): Expression<SqlBool> =>
  sql`(schedules.queue = any(${queues})) is not false`;

export function checkSchedule(input: ScheduleInput): CheckedInput {
  checkIdentifier("name", input.name);
  checkIdentifier("queue", input.queue);
  checkTiming(input);
  return within("ticket", () => checkInput(input.ticket));
}

/** Creates or replaces a schedule. One whose timing stays the same keeps its next tick, even an overdue one. */
export async function putSchedule(
  kysely: Kysely<Tables>,
  grant: Grant,
  input: ScheduleInput,
  origin: "api" | "file",
): Promise<Schedule> {
  const { name, queue, cron, timezone, ticket } = input;
  const { payloadText: payload } = checkSchedule(input);
  const {
    name: ticketName,
    priority,
    key = null,
    group: groupName = null,
    timeoutMs = null,
    ttlMs = null,
  } = ticket;
  const newerFields = {
    timeoutMs,
    ttlMs,
    tags: ticket.tags?.length ? ticket.tags : null,
    metadata: jsonText("metadata", ticket.metadata),
  };
  const values = { queue, cron, timezone, ticketName, priority, payload, key, groupName, ...newerFields };
  const nextRunAt = nextTick(input, await readClock(kysely));
  const row = await kysely
    .insertInto("schedules")
    .values({ ...values, name, nextRunAt, madeByApi: origin === "api" })
    .onConflict((conflict) =>
      conflict
        .column("name")
        .doUpdateSet({
          ...values,
          ...(origin === "file" && { madeByApi: false }),
          nextRunAt: sql`case when (schedules.cron, schedules.timezone) = (${cron}, ${timezone}) then schedules.next_run_at else excluded.next_run_at end`,
        })
        .where(isCovered(grant)),
    )
    .returningAll()
    .$if(hasStepWithoutRange(cron), (query) => query.returning(requireSteps.as("required")))
    .$if(
      Object.values(newerFields).some((value) => value !== null),
      (query) => query.returning(requireTicketFields.as("alsoRequired")),
    )
    .executeTakeFirst();
  if (!row) throw errorFor("NAME_TAKEN", "name is taken. Choose another.", { path: ["name"] });
  return toSchedule(row);
}

export async function removeSchedule(db: Database, grant: Grant, name: string): Promise<boolean> {
  checkIdentifier("name", name);
  const removal = db.kysely.deleteFrom("schedules").where("name", "=", name).where(isCovered(grant));
  return (await removal.executeTakeFirstOrThrow()).numDeletedRows > 0;
}

export async function readSchedules(db: Database, grant: Grant): Promise<Schedule[]> {
  return (
    await db.kysely.selectFrom("schedules").selectAll().where(isCovered(grant)).orderBy("name").execute()
  ).map(toSchedule);
}

export async function readSchedule(db: Database, grant: Grant, name: string): Promise<Schedule> {
  checkIdentifier("name", name);
  const query = db.kysely
    .selectFrom("schedules")
    .selectAll()
    .where("name", "=", name)
    .where(isCovered(grant));
  const row = await query.executeTakeFirst();
  if (!row) throw errorFor("SCHEDULE_NOT_FOUND", "There is no schedule with this name.", { path: ["name"] });
  return toSchedule(row);
}
