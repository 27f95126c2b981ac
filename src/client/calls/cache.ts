import { checkOptions, refuseEmpty } from "../check-options.ts";
import {
  CacheEntryDocument,
  type EntryFields,
  PutCacheEntryDocument,
  RemoveCacheEntryDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";
import { snapshot } from "../transport/snapshot.ts";

export type CacheEntry<Value = unknown> = Omit<EntryFields, "value"> & { value: Value };

interface Condition {
  /** CONFLICT unless this is the entry's version. The empty string means that there is no entry. */
  ifVersion?: string;
}

export interface CacheCalls {
  cacheEntry<Value = unknown>(key: string): Promise<CacheEntry<Value> | null>;
  putCacheEntry<Value>(key: string, value: Value, options?: Condition): Promise<CacheEntry<Value>>;
  removeCacheEntry(key: string, options?: Condition): Promise<boolean>;
}

/** A repeat could undo another caller's write, or conflict with its own first try. */
const once = { repeatable: false };

function checked(options: Condition): Condition {
  const condition = checkOptions(options, ["ifVersion"]);
  refuseEmpty(condition, "ifVersion");
  return condition;
}

export function cacheCalls(request: Request): CacheCalls {
  return {
    cacheEntry: async <Value>(key: string) =>
      (await request(CacheEntryDocument, { key }, { repeatable: true }))
        .cacheEntry as CacheEntry<Value> | null,
    async putCacheEntry<Value>(key: string, value: Value, options: Condition = {}) {
      const { ifVersion } = checked(options);
      const variables = present(snapshot([{ key, value, ifVersion }]).values[0]);
      return present(
        (await request(PutCacheEntryDocument, variables, once)).putCacheEntry,
      ) as CacheEntry<Value>;
    },
    removeCacheEntry: async (key, options = {}) =>
      present((await request(RemoveCacheEntryDocument, { key, ...checked(options) }, once)).removeCacheEntry),
  };
}
