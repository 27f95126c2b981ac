import { type RawBuilder, sql } from "kysely";
import { column, defineFunction, type FunctionCall } from "../../db/define-function.ts";
import { enumArray, idArray, instant, integer, text } from "../../db/sql-types.ts";
import { checkPriority, type Maybe } from "../../model/checks.ts";
import { finishedStates, type TicketState, ticketStates, unfinishedStates } from "../../model/states.ts";
import type { Instant } from "../../model/ticket.ts";
import { isAtFront } from "../tickets/front.ts";

export type SkipReason =
  "NOT_FOUND" | "WRONG_STATE" | "KEY_IN_USE" | "UNCHANGED" | "EXPIRED" | "DEPENDENCY_FAILED" | "STILL_NEEDED";

/** What ticketq.bulk_result gives. */
interface Changed {
  count: number;
  left: { insertionId: number; id: string | null; state: TicketState | null }[];
}

const bulkArguments = { queue: text, ids: idArray, states: enumArray };
const bulkColumns = { value: column<Changed>() };
const reprioritizeTickets = defineFunction(
  "reprioritize_tickets",
  { ...bulkArguments, newPriority: integer },
  bulkColumns,
);

const rescheduleTickets = defineFunction(
  "reschedule_tickets",
  { ...bulkArguments, dueAt: instant },
  bulkColumns,
);

/** An operator's change to many tickets. */
export interface Change {
  /** Changes those of the tickets that are still in one of the states. */
  apply(tickets: { queue: string; ids: number[]; states: TicketState[] }): FunctionCall<typeof bulkColumns>;
  appliesTo: readonly TicketState[];
  /**
   * An expression on `tickets` (as `t`) for why it would not change a ticket, or null if it would. Such tickets are
   * left out, since they would otherwise fill every call's limit.
   */
  whyNot?: RawBuilder<SkipReason | null>;
  /** The reason for a ticket that passed that test, and yet was not changed. */
  otherwise?: SkipReason;
}

export const cancel: Change = {
  apply: defineFunction("cancel_tickets", bulkArguments, bulkColumns),
  appliesTo: unfinishedStates,
};

export const purge: Change = {
  apply: defineFunction("purge_tickets", bulkArguments, bulkColumns),
  appliesTo: ticketStates,
};

const stillNeeded = defineFunction("still_needed", { ids: idArray }, {});

/** Clearing out completed tickets must not take their results from workflows in progress. One that is named by id does go. */
export const purgeUnlessNeeded: Change = {
  ...purge,
  whyNot: sql`case when (exists (select from ticketq.children where ticket_id = t.id offset 0)
      or exists (select from ticketq.dependencies where dependency_id = t.id offset 0))
    and ${stillNeeded.expression({ ids: sql`array[t.id]` })} <> '{}' then 'STILL_NEEDED' end`,
};

export const requeue: Change = {
  apply: defineFunction("requeue_tickets", bulkArguments, bulkColumns),
  appliesTo: finishedStates,
  whyNot: sql`case when t.expires_at <= now() then 'EXPIRED'
    when exists (select from ticketq.dependencies where ticket_id = t.id and status = 'BROKEN' offset 0) then 'DEPENDENCY_FAILED'
    when t.key is not null and exists (select from ticketq.keys k where (k.queue_id, k.key) = (t.queue_id, t.key) offset 0) then 'KEY_IN_USE' end`,
  otherwise: "KEY_IN_USE",
};

export function reprioritize(priority: number): Change {
  checkPriority("priority", priority);
  return {
    apply: (tickets) => reprioritizeTickets({ ...tickets, newPriority: priority }),
    appliesTo: unfinishedStates,
    whyNot: sql`case when t.priority = ${priority} then 'UNCHANGED' end`,
    otherwise: "UNCHANGED",
  };
}

export function reschedule(runAt: Maybe<Instant>): Change {
  const dueAt = sql`greatest(now(), ${instant(runAt)}::timestamptz)`;
  return {
    apply: (tickets) => rescheduleTickets({ ...tickets, dueAt: runAt }),
    appliesTo: ["SCHEDULED", "WAITING"],
    whyNot: sql`case when t.expires_at <= ${dueAt} then 'EXPIRED'
      when coalesce((select run_at = ${dueAt} from ticketq.scheduled where ticket_id = t.id), ${dueAt} = now()) then 'UNCHANGED' end`,
    otherwise: "UNCHANGED",
  };
}

const moveTicketsToFront = defineFunction("move_tickets_to_front", bulkArguments, bulkColumns);

/** Unless `again` is true, it skips those that wait at the front already, or a series of calls would never end. */
export function moveToFront(again: boolean): Change {
  const isThere = sql`${isAtFront(sql`t.rank`)} and not exists (select from ticketq.scheduled where ticket_id = t.id offset 0)`;
  return {
    apply: moveTicketsToFront,
    appliesTo: ["SCHEDULED", "WAITING"],
    ...(!again && { whyNot: sql<SkipReason | null>`case when ${isThere} then 'UNCHANGED' end` }),
  };
}
