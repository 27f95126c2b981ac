import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { Batcher } from "../db/batcher.ts";
import { type Database, onlyRow } from "../db/database.ts";
import { installed } from "../db/functions.ts";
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

const read = {
  name: "read_cache_entries",
  text: "select key, value, version::text, octet_length(value::text) as bytes from ticketq.cache_entries where key = any($1)",
};
const write = {
  name: "write_cache_entry",
  text: `select * from ${installed("write_cache_entry")}($1, $2, $3)`,
};

/** Values that all replicas share, stored in Postgres and read from memory. */
export class Cache {
  readonly #slots = new LRUCache<string, Slot>({
    maxSize: 16 * limits.valueBytes,
    sizeCalculation: (slot, key) => slot.bytes + key.length + 200,
  });
  /** Writers take turns at one row anyway, and must not fill the pool while they wait for it. */
  readonly #limitWrites = pLimit(2);
  readonly #db: Database;
  readonly #coherence: Coherence;
  readonly #fills: Batcher<string, CacheEntry | null>;

  constructor(db: Database, coherence: Coherence) {
    this.#db = db;
    this.#coherence = coherence;
    this.#fills = new Batcher({
      // Any value may be of the largest size.
      weigh: () => limits.valueBytes / limits.answerBytes,
      send: (_lane, keys) => this.#fill(keys),
    });
    coherence.onChange("cache", () => this.#slots.clear());
  }

  get(key: string): CacheEntry | null | Promise<CacheEntry | null> {
    checkText("key", key);
    const slot = this.#coherence.leased ? this.#slots.get(key) : undefined;
    return slot ? slot.entry : this.#fills.add("", key);
  }

  async put(key: string, value: unknown, ifVersion: Maybe<string>): Promise<CacheEntry> {
    const { new_version: version } = await this.#write(key, jsonText("value", value) ?? "null", ifVersion);
    return { key, value, version };
  }

  async remove(key: string, ifVersion: Maybe<string>): Promise<boolean> {
    return (await this.#write(key, null, ifVersion)).existed;
  }

  async #write(
    key: string,
    text: string | null,
    ifVersion: Maybe<string>,
  ): Promise<{ new_version: string; existed: boolean }> {
    checkText("key", key);
    checkText("ifVersion", ifVersion || null);
    const row = onlyRow(
      await this.#limitWrites(() =>
        this.#db.run<{ new_version: string; existed: boolean }>(write, [key, text, ifVersion]),
      ),
    );
    await this.#coherence.publish();
    return row;
  }

  async #fill(keys: string[]): Promise<(CacheEntry | null)[]> {
    const epoch = this.#coherence.epochOf("cache");
    const slots = new Map(keys.map((key): [string, Slot] => [key, { entry: null, bytes: 0 }]));
    for (const { bytes, ...entry } of await this.#db.run<CacheEntry & { bytes: number }>(read, [
      [...slots.keys()],
    ])) {
      slots.set(entry.key, { entry, bytes });
    }
    if (epoch === this.#coherence.epochOf("cache"))
      for (const [key, slot] of slots) this.#slots.set(key, slot);
    return keys.map((key) => slots.get(key)?.entry ?? null);
  }
}
