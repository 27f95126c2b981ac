import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { z } from "zod";
import { inTransaction, type Trx } from "../../db/transaction.ts";
import { owner } from "../../model/access.ts";
import { checkIdentifier, checkText, prefixed, within } from "../../model/checks.ts";
import type { Log } from "../../model/log.ts";
import type { GroupSettings } from "../../model/queue.ts";
import { parseShape } from "../../model/shape.ts";
import type { Store } from "../dispatch/store.ts";
import { type GroupChange, groupSettingNames, parseGroupSettings } from "../groups/group-settings.ts";
import { needGroups } from "../groups/prepare-for-groups.ts";
import { checkSchedule, putSchedule } from "../schedules/schedules.ts";
import { parseQueueSettings, settingNames } from "./check-settings.ts";
import { changeQueue } from "./configure-queue.ts";

/** One checked entry of the configuration file. */
export interface Declaration {
  section: string;
  name: string;
  entry: object;
  /** Whether it has its queue served by group. */
  needsGroups?: boolean;
  /** `previous` is the entry as it was last applied. */
  apply(trx: Trx, previous: object): Promise<unknown>;
}

const section = z.record(z.string(), z.record(z.string(), z.unknown()).nullable()).nullish();
const file = z.strictObject({ queues: section, schedules: section }).nullable();

/** A line taken out of the file gives its setting back to the default. */
function dropped<Name extends string>(names: Name[], previous: object, entry: object): Name[] {
  return names.filter((name) => name in previous && !(name in entry));
}

type Groups = Record<string, Partial<GroupSettings>>;

function parseGroups(input: unknown): Groups {
  within("groups", () => parseShape(section, input));
  // The input itself is read, since zod would drop a group that is named __proto__.
  const entries = Object.entries(input ?? {}).map(([name, settings]) => {
    checkText([`groups: the name ${JSON.stringify(name)}`], name);
    return [name, within(["groups", name], () => parseGroupSettings(settings ?? {}))];
  });
  return Object.fromEntries(entries);
}

/** Only the groups whose lines differ are changed, so an edit for one undoes no change made to another through the API. */
function groupChanges(previous: Groups, groups: Groups): GroupChange[] {
  const [before, after] = [new Map(Object.entries(previous)), new Map(Object.entries(groups))];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((group) => {
    const [old = {}, settings = {}] = [before.get(group), after.get(group)];
    return isDeepStrictEqual(old, settings)
      ? []
      : { group, settings, reset: dropped(groupSettingNames, old, settings) };
  });
}

function declareQueue(name: string, { groups: givenGroups, ...input }: Record<string, unknown>): Declaration {
  const settings = parseQueueSettings(input);
  const groups = parseGroups(givenGroups);
  return {
    section: "queues",
    name,
    entry: givenGroups ? { ...settings, groups } : settings,
    needsGroups: needGroups(settings, Object.values(groups)),
    apply: (trx, previous: { groups?: Groups }) =>
      changeQueue(trx, name, {
        settings,
        reset: dropped(settingNames, previous, settings),
        groups: groupChanges(previous.groups ?? {}, groups),
      }),
  };
}

const scheduleEntry = z.strictObject({
  cron: z.string(),
  timezone: z.string().default("UTC"),
  queue: z.string().default("default"),
  ticket: z.strictObject({
    name: z.string(),
    priority: z.int("must be a whole number").default(0),
    payload: z.unknown().optional(),
    key: z.string().nullish(),
    group: z.string().nullish(),
    timeoutMs: z.int("must be a whole number").nullish(),
    ttlMs: z.int("must be a whole number").nullish(),
    tags: z.array(z.string()).nullish(),
    metadata: z.unknown().optional(),
  }),
});

function declareSchedule(name: string, input: object): Declaration {
  const entry = { name, ...parseShape(scheduleEntry, input) };
  checkSchedule(entry);
  return { section: "schedules", name, entry, apply: (trx) => putSchedule(trx, owner, entry, "file") };
}

export interface Declared {
  declarations: Declaration[];
  /** Whether the file has a `schedules:` key, even an empty one. Only then does it say which schedules there are. */
  listsSchedules: boolean;
}

/** Checks the content of the configuration file, by the rules of the API. */
export function parseDeclarations(content: unknown): Declared {
  const sections = parseShape(file, content);
  // A tick locks its schedule and then its queue, so this does too.
  const declarers = [
    ["schedules", declareSchedule],
    ["queues", declareQueue],
  ] as const;
  const declarations = declarers.flatMap(([key, declare]) =>
    Object.entries(sections?.[key] ?? {})
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, input]) => {
        checkIdentifier([`${key}: the name ${JSON.stringify(name)}`], name);
        return within(`${key}.${name}`, () => declare(name, input ?? {}));
      }),
  );
  return { declarations, listsSchedules: sections?.schedules !== undefined };
}

/** Removes the schedules that the file made and no longer lists, and gives their names. */
async function removeUnlisted(trx: Trx, declarations: Declaration[]): Promise<string[]> {
  const listed = declarations.filter(({ section }) => section === "schedules").map(({ name }) => name);
  const unlisted = await trx
    .deleteFrom("declarations")
    .where("section", "=", "schedules")
    .where((eb) => eb.not(eb("name", "=", eb.fn.any(eb.val(listed)))))
    .returning("name")
    .execute();
  const removed = await trx
    .deleteFrom("schedules")
    .where((eb) => eb("name", "=", eb.fn.any(eb.val(unlisted.map(({ name }) => name)))))
    .where("madeByApi", "=", false)
    .returning("name")
    .execute();
  return removed.map(({ name }) => name);
}

/** Applies the entries that differ from when they were last applied: all of them, or none. */
export async function applyDeclarations(
  { db, notifier, prepareForGroups }: Store,
  { declarations, listsSchedules }: Declared,
  log: Log,
): Promise<void> {
  for (const { name, needsGroups } of declarations) if (needsGroups) await prepareForGroups(name);
  const removed = await inTransaction(db, async (trx) => {
    await sql`lock table ticketq.declarations in exclusive mode`.execute(trx);
    const unlisted = listsSchedules ? await removeUnlisted(trx, declarations) : [];
    const rows = await trx.selectFrom("declarations").selectAll().execute();
    const applied = new Map(rows.map((row) => [`${row.section} ${row.name}`, row.entry]));
    for (const { section, name, entry: value, apply } of declarations) {
      const entry = JSON.stringify(value);
      const previous = applied.get(`${section} ${name}`);
      if (previous === entry) continue;
      await apply(trx, JSON.parse(previous ?? "{}")).catch((error: unknown) => {
        throw prefixed(error, `${section}.${name}`);
      });
      await trx
        .insertInto("declarations")
        .values({ section, name, entry })
        .onConflict((conflict) => conflict.columns(["section", "name"]).doUpdateSet({ entry }))
        .execute();
    }
    return unlisted;
  });
  for (const schedule of removed) log.info({ schedule }, "removed a schedule that the file no longer lists");
  for (const { section, name } of declarations) if (section === "queues") notifier.changed(name);
}
