import type { Database } from "../../db/database.ts";
import type { Meter } from "../../model/meter.ts";
import type { Notifier } from "../waiting/notifier.ts";

/** What every queue operation is handed. */
export interface Store {
  db: Database;
  notifier: Notifier;
  meter: Meter;
}
