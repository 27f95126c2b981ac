import { setTimeout } from "node:timers/promises";
import type { Database } from "./database.ts";

/** This statement changes nothing, yet a standby or a read-only database refuses it. */
const probe = { name: "probe", text: "update ticketq.epochs set value = value where false" };

/** Makes the check of whether the database takes a write within two seconds. Concurrent checks share a statement. */
export function healthCheck(db: Database): () => Promise<boolean> {
  let checking: Promise<boolean> | undefined;
  return () => {
    checking ??= Promise.race([
      db.run(probe).then(
        () => true,
        () => false,
      ),
      setTimeout(2000, false, { ref: false }),
    ]).finally(() => {
      checking = undefined;
    });
    return checking;
  };
}
