import type { Api } from "./api.ts";

export const cacheOn = (api: Api) => ({
  get: (key: string) =>
    api.call("query ($key: String!) { cacheEntry(key: $key) { value version } }", { key }),
  put: (key: string, value: unknown, ifVersion?: string) =>
    api.call(
      "mutation ($key: String!, $value: JSON!, $ifVersion: String) { putCacheEntry(key: $key, value: $value, ifVersion: $ifVersion) { value version } }",
      { key, value, ifVersion },
    ),
  remove: (key: string, ifVersion?: string) =>
    api.call(
      "mutation ($key: String!, $ifVersion: String) { removeCacheEntry(key: $key, ifVersion: $ifVersion) }",
      { key, ifVersion },
    ),
});
