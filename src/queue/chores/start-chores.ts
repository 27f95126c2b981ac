import { Backoffs } from "../../db/backoffs.ts";
import { repeat } from "../../db/repeat.ts";
import { vacuumChore } from "../../db/vacuum.ts";
import type { Log } from "../../model/log.ts";
import type { Store } from "../store.ts";
import { positionChanges } from "./position-changes.ts";
import { sweepDue } from "./sweep-due.ts";
import { sweepOld } from "./sweep-old.ts";
import { scheduleChore } from "./tick-schedules.ts";

/** Every replica runs every chore: each is bounded and safe beside its twins. Gives the function that stops them. */
export function startChores(store: Store, eventRetentionSeconds: number, log: Log): () => Promise<void> {
  const positioning = new Backoffs(log, "a queue's changes cannot be numbered");
  const promoting = new Backoffs(log, "a queue's due tickets cannot be put in line");
  const pruning = new Backoffs(log, "old rows cannot be deleted");
  const loops = [
    repeat("position changes", 250, log, () => positionChanges(store, positioning)),
    repeat("sweep due", 200, log, () => sweepDue(store, promoting)),
    repeat("sweep old", 1000, log, () => sweepOld(store, pruning, eventRetentionSeconds)),
    repeat("tick schedules", 500, log, scheduleChore(store, log)),
    repeat("vacuum", 2000, log, vacuumChore(store.db, log)),
  ];
  return async () => {
    await Promise.all(loops.map((loop) => loop.stop()));
  };
}
