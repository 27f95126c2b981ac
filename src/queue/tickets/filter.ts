import { type RawBuilder, type SqlBool, sql } from "kysely";
import { defineFunction } from "../../db/define-function.ts";
import { hex, integer, text } from "../../db/sql-types.ts";
import type { Grant } from "../../model/access.ts";
import { checkIdentifier, checkPriority, checkText, type Maybe, mapItems } from "../../model/checks.ts";
import { jsonText } from "../../model/json-text.ts";
import { limits } from "../../model/limits.ts";
import type { Instant } from "../../model/ticket.ts";
import { insertionIdOf, parseTicketId } from "../../model/ticket-id.ts";

export interface TicketFilter {
  ids?: Maybe<string[]>;
  name?: Maybe<string>;
  key?: Maybe<string>;
  group?: Maybe<string>;
  /** The groups that the caller's key is limited to. It is no part of the API's filter. */
  groups?: Maybe<readonly string[]>;
  band?: Maybe<string>;
  priority?: Maybe<number>;
  createdBefore?: Maybe<Instant>;
  createdAfter?: Maybe<Instant>;
  finishedBefore?: Maybe<Instant>;
  keyword?: Maybe<string>;
  tag?: Maybe<string>;
  payload?: unknown;
  text?: Maybe<string>;
  failureReason?: Maybe<string>;
  worker?: Maybe<string>;
}

export function checkFilter(where: TicketFilter): void {
  mapItems("where.ids", where.ids ?? [], (id) => parseTicketId("", id));
  checkText("where.name", where.name, limits.nameLength);
  checkText("where.key", where.key);
  checkText("where.group", where.group);
  checkIdentifier("where.band", where.band);
  checkPriority("where.priority", where.priority);
  for (const field of ["tag", "text", "keyword", "failureReason", "worker"] as const)
    checkText(`where.${field}`, where[field]);
  jsonText("where.payload", where.payload, limits.metadataBytes);
}

/** The filter, narrowed to what a key that is limited to groups may see. */
export function filterFor({ groups }: Grant, where: Maybe<TicketFilter>): TicketFilter {
  if (!groups) return where ?? {};
  // A search by one group can use an index.
  return { ...where, groups, group: where?.group ?? (groups.length === 1 ? groups[0] : null) };
}

export const bandOf = defineFunction("band_of", { bands: text, priority: integer }, {});
const readableJson = defineFunction("readable_json", { document: text }, {});
const failureReasonOf = defineFunction("failure_reason", { ticket: integer }, {});
const ticketUuid = defineFunction("ticket_uuid", { id: integer, secret: hex }, {});

/** The public id of the ticket whose body is `t`. */
export const uuidOfBody: RawBuilder<unknown> = ticketUuid.expression({
  id: sql`t.id`,
  secret: sql`t.secret`,
});

/** The reason of the dead letter whose row in `outcomes` is `o`. Release 0.1 did not store it. */
export const reasonOfOutcome: RawBuilder<string> = sql`coalesce(o.failure_reason, ${failureReasonOf.expression({ ticket: sql`o.ticket_id` })})`;

const asJsonb = (document: RawBuilder<unknown> | string): RawBuilder<unknown> =>
  sql`${readableJson.expression({ document })}::jsonb`;

/** A regular expression for a text in any letter case. Postgres's own folding knows only ASCII in some databases. */
function inAnyCase(wanted: string): string {
  const escaped = (character: string): string =>
    `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  const cases = (character: string): string[] =>
    [...new Set([character, character.toLowerCase(), character.toUpperCase()])].filter(
      (each) => [...each].length === 1,
    );
  return [...wanted].map((character) => `[${cases(character).map(escaped).join("")}]`).join("");
}

function hasText(wanted: string): RawBuilder<SqlBool> {
  const pattern = inAnyCase(wanted);
  return sql`(t.name ~ ${pattern}
    or (select message from ticketq.failures where ticket_id = t.id order by id desc limit 1) ~ ${pattern})`;
}

/** Lists show the first eight digits of an id. Fewer would match too many tickets by chance. */
const startOfId = /^[0-9a-f]{8}[-0-9a-f]*$/i;

function hasKeyword(keyword: string): RawBuilder<SqlBool> {
  const hasId = startOfId.test(keyword)
    ? sql`starts_with(${uuidOfBody}::text, ${keyword.toLowerCase()})`
    : sql`false`;
  const asInJson = JSON.stringify(keyword).slice(1, -1);
  return sql`(${hasId} or ${keyword} in (t.key, t.group_name) or ${keyword} = any(t.tags)
    or t.payload::text ~ ${inAnyCase(asInJson)} or ${hasText(keyword)})`;
}

/** Conditions on the ticket's body (as `t`), the cheapest first. */
export function bodyConditions(where: TicketFilter): RawBuilder<SqlBool>[] {
  const { ids, name, key, group, groups, band, priority, createdBefore, createdAfter } = where;
  const { tag, worker, failureReason, finishedBefore, text, keyword, payload } = where;
  const conditions: (RawBuilder<SqlBool> | false)[] = [
    ids != null && sql`t.id = any(${ids.map(insertionIdOf)}) and ${uuidOfBody} = any(${ids})`,
    name != null && sql`t.name = ${name}`,
    key != null && sql`t.key = ${key}`,
    group != null && sql`t.group_name = ${group}`,
    groups != null && sql`t.group_name = any(${groups})`,
    priority != null && sql`t.priority = ${priority}`,
    createdBefore != null && sql`t.created_at < ${new Date(createdBefore)}`,
    createdAfter != null && sql`t.created_at > ${new Date(createdAfter)}`,
    tag != null && sql`${tag} = any(t.tags)`,
    band != null &&
      sql`(select bands -> ${bandOf.expression({ bands: sql`bands`, priority: sql`t.priority` })}::integer ->> 'name'
        from ticketq.queues where id = t.queue_id) = ${band}`,
    worker != null &&
      sql`coalesce((select worker from ticketq.outcomes where ticket_id = t.id),
        (select worker from ticketq.leases where ticket_id = t.id)) = ${worker}`,
    failureReason != null &&
      sql`(select ${reasonOfOutcome} from ticketq.outcomes o where ticket_id = t.id and state = 'FAILED') = ${failureReason}`,
    finishedBefore != null &&
      sql`(select finished_at from ticketq.outcomes where ticket_id = t.id) < ${new Date(finishedBefore)}`,
    text != null && hasText(text),
    keyword != null && hasKeyword(keyword),
    payload != null && sql`${asJsonb(sql`t.payload`)} @> (select ${asJsonb(JSON.stringify(payload))})`,
  ];
  return conditions.filter((condition) => condition !== false);
}
