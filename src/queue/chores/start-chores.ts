import { repeat } from "../../db/repeat.ts";
import { vacuumChore } from "../../db/vacuum.ts";
import type { Log } from "../../model/log.ts";
import type { Store } from "../store.ts";
import { positionChanges } from "./position-changes.ts";

/** Every replica runs every chore: each is bounded and safe beside its twins. Gives the function that stops them. */
export function startChores(store: Store, log: Log): () => Promise<void> {
  const loops = [
    repeat("position changes", 250, log, () => positionChanges(store)),
    repeat("vacuum", 2000, log, vacuumChore(store.db)),
  ];
  return async () => {
    await Promise.all(loops.map((loop) => loop.stop()));
  };
}
