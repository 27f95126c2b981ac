import type { LRUCache } from "lru-cache";
import type { Database } from "../../db/database.ts";
import type { Meter } from "../../model/meter.ts";
import type { PrepareForGroups } from "../groups/prepare-for-groups.ts";
import type { Notifier } from "../waiting/notifier.ts";
import type { WaitLists } from "../waiting/wait-lists.ts";
import type { SeenWorkers } from "../workers/seen-workers.ts";
import type { Propagator } from "../workflows/propagator.ts";
import type { Dispatcher } from "./dispatcher.ts";

/** What every operation on a queue is handed. */
export interface Store {
  db: Database;
  dispatcher: Dispatcher;
  notifier: Notifier;
  waitLists: WaitLists;
  meter: Meter;
  seenWorkers: SeenWorkers;
  propagator: Propagator;
  prepareForGroups: PrepareForGroups;
  /** The groups for which a create has lately been refused as full. */
  fullGroups: LRUCache<string, true>;
  /** These leases are not taken back when they lapse, since their workers are in this process and so alive. */
  sparedLeases: Set<string>;
}
