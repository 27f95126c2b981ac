import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/db/database.ts";
import { insertionIdOf } from "../../src/model/ticket-id.ts";
import type { Store } from "../../src/queue/dispatch/store.ts";
import { ticketWatcher } from "../../src/queue/tickets/ticket-watches.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { claimedTicket } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

// A watcher reads after it is notified, so it may have seen the state in between and would keep it for good.
// The API cannot place a round trip between two looks, so this gives the hints itself.
describeOnPostgres("a ticket that changes and changes back between two looks", () => {
  const replicas = useReplicas();

  test("is news to its watchers", async () => {
    const db = connect({ connectionString: replicas.databaseUrl }, console);
    onTestFinished(db.close);
    const [a, { queue, id, lease }] = [workOn(replicas.a), await claimedTicket(replicas.a)];
    await a.extend([{ lease, progress: "idle" }]);
    let [hint, notices] = [() => {}, 0];
    const watch = (_queue: string, wake: () => void) => {
      hint = wake;
      return () => {};
    };
    const watchTicket = ticketWatcher(
      { db, notifier: { watch } } as unknown as Store,
      async () => null,
      console,
    );
    onTestFinished(
      watchTicket(queue, { insertionId: insertionIdOf(id), withPosition: false, notify: () => notices++ }),
    );
    await expect.poll(() => notices).toBe(1);

    for (const progress of ["busy", "idle"]) await a.extend([{ lease, progress }]);
    hint();
    await expect.poll(() => notices, { timeout: 3000 }).toBeGreaterThan(1);

    await a.release([lease]);
    const before = notices;
    hint();
    await expect.poll(() => notices).toBeGreaterThan(before);
    const waiting = notices;
    await a.release([(await a.claim(queue))[0].lease]);
    hint();
    await expect.poll(() => notices, { timeout: 3000 }).toBeGreaterThan(waiting);
  });
});
