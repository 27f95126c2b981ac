import { type RawBuilder, sql } from "kysely";
import { type Database, onlyRow } from "../../db/database.ts";
import { installed } from "../../db/installed-functions.ts";
import { loader } from "../../db/loader.ts";
import type { Grant } from "../../model/access.ts";
import { checkRange, checkText, type Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";
import { isFinished, states, type TicketState } from "../../model/states.ts";
import { decodeCursor, encodeCursor, isWhole } from "../tickets/cursors.ts";
import { pageOf, type TicketPage } from "../tickets/page.ts";
import { readTickets } from "../tickets/read-tickets.ts";

export type Relation = "dependencies" | "dependents" | "children";

export interface LinkedOptions {
  first: number;
  after?: Maybe<string>;
  /** Only the children that this step created. */
  step?: Maybe<string>;
  state?: Maybe<TicketState>;
}

/** A query for the `id` of each linked ticket, and the `key` by which they are listed. `+ 0` is how the indexes have it. */
function linksOf(insertionId: number, relation: Relation, step: Maybe<string>): RawBuilder<unknown> {
  if (relation === "dependencies")
    return sql`select dependency_id as id, place::bigint as key from ticketq.dependencies where ticket_id = ${insertionId}`;
  if (relation === "dependents")
    return sql`select ticket_id as id, ticket_id + 0 as key from ticketq.dependencies where dependency_id = ${insertionId}`;
  const all = sql`select ticket_id as id, ticket_id + 0 as key from ticketq.children where parent_id = ${insertionId}`;
  if (step == null) return all;
  const ofStep = sql`from ticketq.steps where (ticket_id, is_signal, name) = (${insertionId}, false, ${step})`;
  return sql`${all} and ticket_id + 0 between (select first_child_id ${ofStep}) and (select last_child_id ${ofStep})`;
}

/** Whether the ticket `t` is in this state. */
function isIn(state: TicketState): RawBuilder<unknown> {
  const outcome = isFinished(state) ? sql`and state = ${state}` : sql``;
  return sql`exists (select from ${sql.id("ticketq", states[state].table)} where ticket_id = t.id ${outcome} offset 0)`;
}

/** Lists the tickets that are linked to one, within these queues and groups. Deleted ones are left out. */
export async function listLinked(
  db: Database,
  insertionId: number,
  relation: Relation,
  { queues, groups }: Pick<Grant, "queues" | "groups">,
  options: LinkedOptions,
): Promise<TicketPage> {
  const { first, after, step, state } = options;
  checkRange("first", first, 0, limits.listItems);
  checkText("step", step);
  const kind = `${relation} ${insertionId}`;
  const [afterKey = 0] = after == null ? [] : decodeCursor(kind, after, [isWhole]);
  const visible = sql`
    from (${linksOf(insertionId, relation, step)}) l where exists (
      select from ticketq.tickets t where t.id = l.id
        ${queues ? sql`and (select name from ticketq.queues where id = queue_id) = any(${queues})` : sql``}
        ${groups ? sql`and group_name = any(${groups})` : sql``}
        ${state ? sql`and ${isIn(state)}` : sql``}
      offset 0)`;

  const { rows } = await sql<{ id: number; key: number }>`
    select id, key ${visible} and key > ${afterKey} order by key limit (select ${first + 1}::integer)`.execute(
    db.kysely,
  );
  const keys = new Map(rows.map(({ id, key }) => [id, key]));
  const count = async (): Promise<number> =>
    onlyRow((await sql<{ count: number }>`select count(*) ${visible}`.execute(db.kysely)).rows).count;
  const tickets = rows.length > 0 ? await readTickets(db.kysely, [...keys.keys()]) : [];
  const page = pageOf(
    tickets,
    options,
    (ticket) => encodeCursor(kind, [keys.get(ticket.insertionId) ?? 0]),
    count,
  );
  // The ticket that showed that there is a next page may have been deleted between the two statements.
  return { ...page, hasNextPage: page.hasNextPage || rows.length > first };
}

const readParents = {
  name: "read_parents",
  text: `
    select child, (
      select ${installed("ticket_uuid")}(id, secret) from ticketq.tickets
      where id = (select parent_id from ticketq.children where ticket_id = child)
    ) as parent from unnest($1::bigint[]) child`,
};

/** Reads the id of a ticket's parent. All the tickets of a page share a statement. */
export function parentReader(db: Database): (insertionId: number) => Promise<string | undefined> {
  return loader(async (ids: number[]) => {
    const rows = await db.run<{ child: number; parent: string | null }>(readParents, [ids]);
    return new Map(rows.map(({ child, parent }) => [child, parent ?? undefined]));
  });
}
