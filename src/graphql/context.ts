import type { ApiKeys } from "../cluster/api-keys.ts";
import type { Cache } from "../cluster/cache.ts";
import type { Registry } from "../cluster/registry.ts";
import type { Caller } from "../model/caller.ts";
import type { Engine } from "../queue/engine.ts";

/** What a replica has for all its operations. */
export interface Services {
  engine: Engine;
  registry: Registry;
  cache: Cache;
  apiKeys: ApiKeys;
}

/** One operation. It holds no data, so each event of a subscription is read afresh. */
export interface Context extends Caller {
  services: Services;
  /** The rows of queues' statistics, and the bytes of logs and of workflows, that the answer in progress holds. */
  statisticsRows: number;
  logBytes: number;
  workflowBytes: number;
}

/** Runs a read or change whose cost grows with what is stored, in the part of the pool that those share. */
export function inTurn<T>(context: Context, work: (db: Engine["db"]) => Promise<T>): Promise<T> {
  const { engine } = context.services;
  return engine.db.inTurn(context, () => work(engine.db));
}
