import { type Kysely, sql, type Transaction } from "kysely";
import type { Database } from "./database.ts";
import { retryOnLockConflict } from "./errors.ts";
import type { Tables } from "./tables.ts";

export type Trx = Transaction<Tables>;

/** Runs work in one transaction. The work must use only `trx`: the embedded database has no second connection. */
export function transact<T>(db: Database, work: (trx: Trx) => Promise<T>): Promise<T> {
  return db.kysely.transaction().execute(async (trx) => {
    await limitIdling(db, trx);
    return work(trx);
  });
}

/** The same, but it starts again after a lock conflict. */
export function inTransaction<T>(db: Database, work: (trx: Trx) => Promise<T>): Promise<T> {
  return retryOnLockConflict(() => transact(db, work));
}

/** Runs several reads that all see the database as it was at one moment. */
export function inSnapshot<T>(db: Database, read: (trx: Trx) => Promise<T>): Promise<T> {
  return db.kysely
    .transaction()
    .setIsolationLevel("repeatable read")
    .execute(async (trx) => {
      await limitIdling(db, trx);
      return read(trx);
    });
}

/** A replica that freezes inside this transaction must not keep its locks. */
export async function limitIdling(db: Database, trx: Kysely<Tables>): Promise<void> {
  if (!db.embedded) await sql`set local idle_in_transaction_session_timeout = '10s'`.execute(trx);
}
