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
}
