import type { Consumer, Handler } from "../contenders/contender.ts";
import { execute } from "../services/database.ts";
import { perSecond, type Run } from "./workload.ts";

const TICKETS_PER_CALL = 1000;
const CALLS_IN_FLIGHT = 3;

export async function createInBulk({ driver, ledger }: Run, count: number): Promise<void> {
  let left = count;
  const produce = async (): Promise<void> => {
    while (left > 0) {
      const length = Math.min(left, TICKETS_PER_CALL);
      left -= length;
      await driver.createMany(Array.from({ length }, () => ledger.issue()));
    }
  };
  await Promise.all(Array.from({ length: CALLS_IN_FLIGHT }, produce));
}

export async function fillBacklog(run: Run, count: number): Promise<void> {
  await createInBulk(run, count);
  // Otherwise query plans would depend on when autovacuum happens to wake.
  await execute(run.databaseUrl, "analyze");
}

/** Consumes until the backlog is gone or the time is up, and answers with tickets a second. */
export async function consumeBacklog(
  { ledger }: Run,
  limitMs: number,
  start: (handle: Handler) => Promise<Consumer>,
): Promise<number> {
  const over = Promise.withResolvers<void>();
  const timer = setTimeout(over.resolve, limitMs);
  const handledBefore = ledger.handled;
  const startedAt = performance.now();
  const consumer = await start((payload) => {
    ledger.record(payload);
    if (ledger.unfinished === 0) over.resolve();
  });
  await over.promise;
  clearTimeout(timer);
  // Timed, because a ticket counts only once its completion is committed.
  await consumer.stop();
  return perSecond(ledger.handled - handledBefore, startedAt);
}
