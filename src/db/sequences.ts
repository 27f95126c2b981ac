import { type RawBuilder, sql } from "kysely";
import type { Database } from "./database.ts";
import { inTransaction } from "./transaction.ts";

interface Sequence {
  name: RawBuilder<string>;
  /** The highest id that is known to have been given out. */
  highest: RawBuilder<number | null>;
  /** This many ids are skipped, since a cursor or a requestId may still name a deleted row that had one of them. */
  gap: number;
}

const identityOf = (table: string, gap: number, sample: RawBuilder<unknown> = sql``): Sequence => ({
  name: sql`pg_get_serial_sequence(${`ticketq.${table}`}, 'id')`,
  highest: sql`(select max(id) from (select id from ${sql.id("ticketq", table)} ${sample}) ids)`,
  gap,
});

const sequences: Sequence[] = [
  {
    name: sql`'ticketq.ticket_ids'`,
    highest: sql`greatest((select max(id) from ticketq.tickets), (
      select max(id) from (select ticket_ids from ticketq.requests order by created_at desc limit 10) r, unnest(ticket_ids) id))`,
    gap: 100_000_000,
  },
  identityOf("queues", 100_000),
  {
    name: sql`'ticketq.changes_id_seq'`,
    highest: sql`greatest((select max(id) from ticketq.changes), (select max(id) from ticketq.group_changes),
      (select max(generation) from ticketq.generations))`,
    gap: 100_000,
  },
  // The highest id of `failures` cannot be found by index. It is estimated from the newest tickets' failures, so more
  // ids are skipped.
  identityOf("failures", 100_000_000, sql`order by ticket_id desc limit 10000`),
];

/**
 * Moves on each sequence that is behind the ids in its table, and gives their names. Logical replication carries
 * rows but not sequences, and every insert would then collide.
 */
export function repairSequences(db: Database): Promise<string[]> {
  return inTransaction(db, async (trx) => {
    // Replicas that start together take turns, so that none sets a sequence back.
    await sql`select pg_advisory_xact_lock(hashtextextended('sequences', 7105))`.execute(trx);
    const repaired: string[] = [];
    for (const { name, highest, gap } of sequences) {
      // The sequence is read after the snapshot is taken, so in a sound database it is never behind.
      const { rows } = await sql<{ name: string }>`
        select name, setval(name, highest + ${gap}) from (select ${name}::text as name, ${highest} as highest offset 0) s
        where case when has_sequence_privilege(name, 'update') then coalesce(pg_sequence_last_value(name), 0) < highest end`.execute(
        trx,
      );
      repaired.push(...rows.map((row) => row.name));
    }
    return repaired;
  });
}
