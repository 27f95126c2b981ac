import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { type Database, onlyRow } from "../db/database.ts";
import { column, defineFunction } from "../db/define-function.ts";
import { loader } from "../db/loader.ts";
import { text } from "../db/sql-types.ts";
import { checkText, type Maybe } from "../model/checks.ts";
import { jsonText } from "../model/json-text.ts";
import { limits } from "../model/limits.ts";
import type { Coherence } from "./coherence.ts";

export interface CacheEntry {
  key: string;
  value: unknown;
  version: string;
}

/** A miss is remembered too. */
interface Slot {
  entry: CacheEntry | null;
  bytes: number;
}

const writeCacheEntry = defineFunction(
  "write_cache_entry",
  { entryKey: text, newValue: text, ifVersion: text },
  { newVersion: column<string>(), existed: column<boolean>() },
);

/** Values that all replicas share, stored in Postgres and read from memory. */
export class Cache {
  readonly #slots = new LRUCache<string, Slot>({
    maxSize: 16 * limits.valueBytes,
    sizeCalculation: (slot, key) => slot.bytes + key.length + 200,
  });
  /** Every write locks the same row, so writes are limited here, where waiting takes no connection. */
  readonly #limitWrites = pLimit(2);
  readonly #db: Database;
  readonly #coherence: Coherence;
  readonly #load: (key: string) => Promise<CacheEntry | null>;

  constructor(db: Database, coherence: Coherence) {
    this.#db = db;
    this.#coherence = coherence;
    // Any value may be of the largest size.
    this.#load = loader((keys) => this.#fill(keys), limits.answerBytes / limits.valueBytes);
    coherence.onChange("cache", () => this.#slots.clear());
  }

  get(key: string): CacheEntry | null | Promise<CacheEntry | null> {
    checkText("key", key);
    const slot = this.#coherence.leased ? this.#slots.get(key) : undefined;
    return slot ? slot.entry : this.#load(key);
  }

  async put(key: string, value: unknown, ifVersion: Maybe<string>): Promise<CacheEntry> {
    const { newVersion: version } = await this.#write(key, jsonText("value", value) ?? "null", ifVersion);
    return { key, value, version };
  }

  async remove(key: string, ifVersion: Maybe<string>): Promise<boolean> {
    return (await this.#write(key, null, ifVersion)).existed;
  }

  async #write(
    key: string,
    newValue: string | null,
    ifVersion: Maybe<string>,
  ): Promise<{ newVersion: string; existed: boolean }> {
    checkText("key", key);
    checkText("ifVersion", ifVersion || null);
    const rows = await this.#limitWrites(() =>
      this.#db.call(writeCacheEntry({ entryKey: key, newValue, ifVersion })),
    );
    await this.#coherence.publish();
    return onlyRow(rows);
  }

  async #fill(keys: string[]): Promise<{ get(key: string): CacheEntry | null }> {
    const epoch = this.#coherence.epochOf("cache");
    const rows = await this.#db.kysely
      .selectFrom("cacheEntries")
      .select(["key", "value", "version", sql<number>`octet_length(value::text)`.as("bytes")])
      .where("key", "in", keys)
      .execute();
    const slots = new Map(keys.map((key): [string, Slot] => [key, { entry: null, bytes: 0 }]));
    for (const { key, value, version, bytes } of rows)
      slots.set(key, { entry: { key, value, version: String(version) }, bytes });
    if (epoch === this.#coherence.epochOf("cache"))
      for (const [key, slot] of slots) this.#slots.set(key, slot);
    return { get: (key) => slots.get(key)?.entry ?? null };
  }
}
