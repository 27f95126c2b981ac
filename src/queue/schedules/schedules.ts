import { type Kysely, sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { installedRef } from "../../db/functions.ts";
import type { Tables } from "../../db/tables.ts";
import { covers, type Grant } from "../../model/access.ts";
import { checkIdentifier, within } from "../../model/checks.ts";
import { errorFor } from "../../model/errors.ts";
import type { Instant, TicketInput } from "../../model/ticket.ts";
import { type CheckedInput, checkInput } from "../create/check-input.ts";
import { checkTiming, hasStepWithoutRange, nextTick, type Timing } from "./cron.ts";

export type TicketTemplate = Pick<TicketInput, "name" | "payload" | "key" | "group"> & { priority: number };

export interface ScheduleInput extends Timing {
  name: string;
  queue: string;
  ticket: TicketTemplate;
}

export interface Schedule extends ScheduleInput {
  nextRunAt: Instant | null;
  lastRunAt: Instant | null;
}

const columns = sql`name, queue, cron, timezone, next_run_at, last_run_at,
  json_build_object('name', ticket_name, 'priority', priority, 'payload', payload, 'key', key, 'group', group_name) as ticket`;

const requireSteps = sql`${installedRef("require_release")}('0.2.0', 'a cron step without a range')`;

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
  const { payloadText } = checkSchedule(input);
  const { now } = onlyRow((await sql<{ now: Instant }>`select now()`.execute(kysely)).rows);
  const { rows } = await sql<Schedule>`
    insert into ticketq.schedules as s (name, queue, cron, timezone, ticket_name, priority, payload, key, group_name, next_run_at, made_by_api)
    values (${sql.join([name, queue, cron, timezone, ticket.name, ticket.priority, payloadText, ticket.key, ticket.group, nextTick(input, now), origin === "api"])})
    on conflict (name) do update set
      queue = excluded.queue, cron = excluded.cron, timezone = excluded.timezone, ticket_name = excluded.ticket_name,
      priority = excluded.priority, payload = excluded.payload, key = excluded.key, group_name = excluded.group_name,
      made_by_api = s.made_by_api and excluded.made_by_api,
      next_run_at = case when (s.cron, s.timezone) = (excluded.cron, excluded.timezone) then s.next_run_at else excluded.next_run_at end
    where (s.queue = any(${grant.queues})) is not false
    returning ${columns}, ${hasStepWithoutRange(cron) ? requireSteps : sql`null`}`.execute(kysely);
  if (!rows[0]) throw errorFor("NAME_TAKEN", "name is taken. Choose another.", { path: ["name"] });
  return rows[0];
}

export async function removeSchedule(db: Database, grant: Grant, name: string): Promise<boolean> {
  checkIdentifier("name", name);
  const removal = sql`delete from ticketq.schedules where name = ${name} and (queue = any(${grant.queues})) is not false returning name`;
  return (await removal.execute(db.kysely)).rows.length > 0;
}

export async function readSchedules(db: Database, grant: Grant): Promise<Schedule[]> {
  const { rows } = await sql<Schedule>`select ${columns} from ticketq.schedules order by name`.execute(
    db.kysely,
  );
  return rows.filter((schedule) => covers(grant, schedule.queue));
}
