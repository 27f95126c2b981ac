import { sql } from "kysely";
import { z } from "zod";
import { inTransaction, type Trx } from "../../db/transaction.ts";
import { owner } from "../../model/access.ts";
import { checkIdentifier, prefixed, within } from "../../model/checks.ts";
import type { QueueSettings } from "../../model/queue.ts";
import { parseShape } from "../../model/shape.ts";
import { checkSchedule, putSchedule } from "../schedules/schedules.ts";
import type { Store } from "../store.ts";
import { parseQueueSettings, settingNames } from "./check-settings.ts";
import { changeQueue } from "./configure-queue.ts";

/** One checked entry of the configuration file. */
export interface Declaration {
  section: string;
  name: string;
  entry: object;
  /** `previous` is the entry as it was last applied. */
  apply(trx: Trx, previous: object): Promise<unknown>;
}

const section = z.record(z.string(), z.record(z.string(), z.unknown()).nullable()).nullish();
const file = z.strictObject({ queues: section, schedules: section }).nullable();

function declareQueue(name: string, input: object): Declaration {
  const entry = parseQueueSettings(input);
  // A line taken out of the file gives its setting back to the default.
  const dropped = (previous: object): (keyof QueueSettings)[] =>
    settingNames.filter((key) => key in previous && !(key in entry));
  return {
    section: "queues",
    name,
    entry,
    apply: (trx, previous) => changeQueue(trx, name, entry, dropped(previous)),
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
  }),
});

function declareSchedule(name: string, input: object): Declaration {
  const entry = { name, ...parseShape(scheduleEntry, input) };
  checkSchedule(entry);
  return { section: "schedules", name, entry, apply: (trx) => putSchedule(trx, owner, entry) };
}

/** Checks the content of the configuration file, by the rules of the API. */
export function parseDeclarations(content: unknown): Declaration[] {
  const sections = parseShape(file, content);
  // A tick locks its schedule and then its queue, so this does too.
  const declarers = [
    ["schedules", declareSchedule],
    ["queues", declareQueue],
  ] as const;
  return declarers.flatMap(([key, declare]) =>
    Object.entries(sections?.[key] ?? {})
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, input]) => {
        checkIdentifier(`${key}: the name ${JSON.stringify(name)}`, name);
        return within(`${key}.${name}`, () => declare(name, input ?? {}));
      }),
  );
}

/** Applies the entries that differ from when they were last applied: all of them, or none. */
export async function applyDeclarations({ db, signals }: Store, declarations: Declaration[]): Promise<void> {
  await inTransaction(db, async (trx) => {
    await sql`lock table ticketq.declarations in exclusive mode`.execute(trx);
    const applied = await trx.selectFrom("declarations").selectAll().execute();
    for (const { section, name, entry: value, apply } of declarations) {
      const entry = JSON.stringify(value);
      const previous = applied.find((row) => row.section === section && row.name === name)?.entry;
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
  });
  for (const { section, name } of declarations) if (section === "queues") signals.changed(name);
}
