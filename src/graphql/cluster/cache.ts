import type { CacheEntry } from "../../cluster/cache.ts";
import { builder } from "../builder.ts";

const CacheEntryType = builder.objectRef<CacheEntry>("CacheEntry").implement({
  fields: (t) => ({
    key: t.exposeString("key"),
    value: t.expose("value", { type: "JSON", nullable: true }),
    version: t.exposeString("version", {
      description: "Opaque; never repeats for a key, even after removal.",
    }),
  }),
});

builder.queryField("cacheEntry", (t) =>
  t.field({
    description: "From this replica's memory, yet never older than a write that has returned on any replica.",
    type: CacheEntryType,
    nullable: true,
    args: { key: t.arg.string({ required: true }) },
    resolve: (_, { key }, { services }) => services.cache.get(key),
  }),
);

builder.mutationFields((t) => ({
  putCacheEntry: t.field({
    description:
      "With ifVersion, CONFLICT unless that is the entry's version; the empty string means that there is no entry.",
    type: CacheEntryType,
    nullable: true,
    args: {
      key: t.arg.string({ required: true }),
      value: t.arg({ type: "JSON", required: true }),
      ifVersion: t.arg.string(),
    },
    resolve: (_, { key, value, ifVersion }, { services }) => services.cache.put(key, value, ifVersion),
  }),
  removeCacheEntry: t.boolean({
    nullable: true,
    args: { key: t.arg.string({ required: true }), ifVersion: t.arg.string() },
    resolve: (_, { key, ifVersion }, { services }) => services.cache.remove(key, ifVersion),
  }),
}));
