// The client's renewal thread loads this, to renew leases while the process is blocked, and its replica with it.
import { connect } from "../db/database.ts";
import { connectionTo } from "../db/open-database.ts";
import { queueOfLease } from "../model/lease.ts";
import { silentLog } from "../model/log.ts";
import { checkExtension, extension } from "../queue/leases/extend-leases.ts";
import { partsOf } from "../queue/leases/settle.ts";

/** Gives whether it could. A failure is not reported, since the thread tries again in a moment. */
export async function renewLeases(databaseUrl: string, leases: string[]): Promise<boolean> {
  const db = connect({ ...connectionTo(databaseUrl), max: 1 }, silentLog);
  // The main thread may have been halfway through writing one of them.
  const items = leases.filter(queueOfLease).map((lease) => checkExtension({ lease }));
  const calls = partsOf(extension, items).flatMap(
    ({ queue, input }) => extension.prepare(queue, [input], false).calls,
  );
  return db
    .callAll(calls)
    .then(
      () => true,
      () => false,
    )
    .finally(() => db.close());
}
