import { sql } from "kysely";
import type { Log } from "../model/log.ts";
import { Backoffs } from "./backoffs.ts";
import type { Database } from "./database.ts";

/** A claim steps over every dead index entry at the head of the line, and autovacuum comes once a minute. */
const hotTables = [
  "waiting",
  "leases",
  "changes",
  "scheduled",
  "blocked",
  "keys",
  "rate_grants",
  "group_heads",
  "group_changes",
  "group_order",
  "child_counts",
  "workflow_changes",
];

/** The share of the time that vacuuming may take, which matters when an old snapshot makes it futile. */
const dutyCycle = 0.05;

/**
 * Makes the task that vacuums. For the embedded database it also takes the place of autovacuum and the checkpointer.
 */
export function vacuumTask(db: Database, log: Log): () => Promise<void> {
  const backoffs = new Backoffs(log, "a table cannot be vacuumed");
  let restUntil = 0;
  let checkpointedAt = "0/0";
  const due = db.embedded
    ? sql`n_dead_tup > 2000 + n_live_tup / 10 or n_mod_since_analyze > 2000 + n_live_tup / 2`
    : sql`schemaname = 'ticketq' and relname = any(${hotTables}) and n_dead_tup > 50000 + n_live_tup / 10`;

  async function checkpoint(): Promise<void> {
    const { rows } = await sql<{ lsn: string }>`
        select pg_current_wal_lsn() as lsn where pg_current_wal_lsn() - ${checkpointedAt}::pg_lsn > 32e6`.execute(
      db.kysely,
    );
    if (rows[0]) await sql`checkpoint`.execute(db.kysely);
    checkpointedAt = rows[0]?.lsn ?? checkpointedAt;
  }

  /** Transaction ids run out unless old rows are frozen. The templates hold them back too, and nobody can open those. */
  async function freeze(): Promise<void> {
    const { rows } = await sql`
      update pg_database set datfrozenxid = pg_current_xact_id()::xid where datname <> current_database() and exists (
        select from pg_database where datname = current_database()
          and age(datfrozenxid) > current_setting('autovacuum_freeze_max_age')::integer)
      returning 1`.execute(db.kysely);
    if (rows.length > 0) await sql`vacuum freeze`.execute(db.kysely);
  }

  return async () => {
    const started = performance.now();
    if (started < restUntil) return;
    const tables = await sql<{ name: string }>`
      select relid::regclass::text as name from pg_stat_all_tables where schemaname <> 'pg_toast' and (${due})`.execute(
      db.kysely,
    );
    const options = sql.raw(db.embedded ? "analyze" : "skip_locked, index_cleanup on, truncate off");
    for (const { name } of tables.rows)
      await backoffs.attempt(name, { table: name }, () =>
        sql`vacuum (${options}) ${sql.raw(name)}`.execute(db.kysely),
      );

    // With its one session, the embedded database has no old snapshots, and resting would only let it grow.
    if (db.embedded) await freeze().then(checkpoint);
    else restUntil = started + (performance.now() - started) / dutyCycle;
  };
}
