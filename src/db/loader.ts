import DataLoader from "dataloader";
import pLimit from "p-limit";
import { limits } from "../model/limits.ts";

/**
 * Reads values by key. Concurrent reads share a statement, and one statement runs at a time. Nothing is cached and
 * a statement starts after its keys were asked for, so no answer is stale. `load` is given each key once.
 */
export function loader<Key, Value>(
  load: (keys: Key[]) => Promise<{ get(key: Key): Value }>,
  maxBatchSize: number = limits.listItems,
): (key: Key) => Promise<Value> {
  const oneAtATime = pLimit(1);
  const dataLoader = new DataLoader<Key, Value>(
    async (keys) => {
      const values = await oneAtATime(load, [...new Set(keys)]);
      return keys.map((key) => values.get(key));
    },
    {
      cache: false,
      maxBatchSize,
      batchScheduleFn: (dispatch) => void oneAtATime(() => void setImmediate(dispatch)),
    },
  );
  return (key) => dataLoader.load(key);
}
