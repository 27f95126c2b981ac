import { expect, onTestFinished, test } from "vitest";
import type { Store } from "../../src/queue/dispatch/store.ts";
import { ticketWatcher } from "../../src/queue/tickets/ticket-watches.ts";

const at = (position: number) => ({ position, ticketsAhead: position - 1, estimatedWaitMs: null });

test("a watch that has read a place between two equal looks is told to read again", async () => {
  const store = { db: { run: async () => [] }, notifier: { watch: () => () => {} } } as unknown as Store;
  let [known, notices] = [at(2), 0];
  const watchTicket = ticketWatcher(store, async () => at(2), console);
  onTestFinished(watchTicket("q", { insertionId: 1, knownPlace: () => known, notify: () => notices++ }));
  await expect.poll(() => notices).toBe(1);
  known = at(3);
  await expect.poll(() => notices).toBeGreaterThan(1);
});
