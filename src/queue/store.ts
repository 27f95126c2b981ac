import type { Database } from "../db/database.ts";
import type { Meter } from "../model/meter.ts";
import type { Signals } from "./signals.ts";

/** What every queue operation is handed. */
export interface Store {
  db: Database;
  signals: Signals;
  meter: Meter;
}
