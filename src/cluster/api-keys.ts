import { hash, randomBytes } from "node:crypto";
import { sql } from "kysely";
import { readClock } from "../db/clock.ts";
import type { Database } from "../db/database.ts";
import { loader } from "../db/loader.ts";
import { requireRelease } from "../db/require-release.ts";
import { inTransaction, type Trx } from "../db/transaction.ts";
import { type ApiKey, checkScope, type Role } from "../model/access.ts";
import { checkText, type Maybe } from "../model/checks.ts";
import { badInput } from "../model/errors.ts";
import type { Instant } from "../model/ticket.ts";
import type { Coherence } from "./coherence.ts";

export const hashKey = (secret: string): string => hash("sha256", secret);

/**
 * The hash of a key that is limited to groups is stored with this before it. Release 0.1 would take such a key for an
 * unlimited one, and this way it can never find it, not even if it was frozen while it was shut out.
 */
const limitedPrefix = "groups:";

/** Every usable key. With all of them in memory, a wrong key costs no statement and evicts nothing. */
export interface Keyring {
  everHadKey: boolean;
  /** The time by the database's clock. */
  now(): Instant;
  byHash: Map<string, ApiKey>;
}

export interface NewKey {
  name: string;
  roles: Role[];
  queues?: Maybe<string[]>;
  groups?: Maybe<string[]>;
  expiresAt?: Maybe<Instant>;
}

const columns = ["id", "name", "roles", "queues", "groups", "createdAt", "expiresAt"] as const;

export class ApiKeys {
  readonly #db: Database;
  readonly #coherence: Coherence;
  readonly #loadShared: (key: "all") => Promise<Keyring>;
  #keyring: Keyring | undefined;
  #onChange = async (): Promise<void> => {};

  constructor(db: Database, coherence: Coherence) {
    this.#db = db;
    this.#coherence = coherence;
    this.#loadShared = loader(async () => {
      const keyring = await this.#load();
      return { get: () => keyring };
    });
    coherence.onChange("keys", () => {
      this.#keyring = undefined;
      return this.#onChange();
    });
  }

  /** A change to the keys is answered only after this callback has finished on every replica. */
  onChange(recheck: () => Promise<void>): void {
    this.#onChange = recheck;
  }

  keyring(): Keyring | Promise<Keyring> {
    return (this.#coherence.leased && this.#keyring) || this.#loadShared("all");
  }

  list(): Promise<ApiKey[]> {
    return this.#db.kysely
      .selectFrom("apiKeys")
      .select(columns)
      .where("revokedAt", "is", null)
      .orderBy("createdAt")
      .execute();
  }

  async create({
    name,
    roles,
    queues,
    groups,
    expiresAt,
  }: NewKey): Promise<{ apiKey: ApiKey; secret: string }> {
    checkText("name", name);
    checkScope({ roles, queues, groups });

    const secret = `tq_${randomBytes(32).toString("base64url")}`;
    const values = {
      hash: (groups ? limitedPrefix : "") + hashKey(secret),
      name,
      roles: [...new Set(roles)],
      queues: queues ?? null,
      groups: groups ? [...new Set(groups)] : null,
      expiresAt: expiresAt == null ? null : new Date(expiresAt),
    };
    const apiKey = await this.#write(async (trx) => {
      if (groups)
        await trx
          .selectNoFrom(requireRelease("0.2.0", "keys that are limited to groups").as("required"))
          .execute();
      const key = await trx.insertInto("apiKeys").values(values).returning(columns).executeTakeFirstOrThrow();
      if (key.expiresAt !== null && key.expiresAt <= key.createdAt)
        throw badInput("expiresAt", "is in the past");
      return key;
    });
    return { apiKey, secret };
  }

  async revoke(id: string): Promise<boolean> {
    checkText("id", id);
    const revoked = await this.#write((trx) =>
      trx
        .updateTable("apiKeys")
        .set({ revokedAt: sql`now()` })
        .where(sql`id::text`, "=", id)
        .where("revokedAt", "is", null)
        .returning("id")
        .execute(),
    );
    return revoked.length > 0;
  }

  async #write<T>(work: (trx: Trx) => Promise<T>): Promise<T> {
    const result = await inTransaction(this.#db, async (trx) => {
      await trx
        .updateTable("epochs")
        .set((eb) => ({ value: eb("value", "+", 1) }))
        .where("topic", "=", "keys")
        .execute();
      return work(trx);
    });
    await this.#coherence.publish();
    return result;
  }

  async #load(): Promise<Keyring> {
    const epoch = this.#coherence.epochOf("keys");
    const rows = await this.#db.kysely
      .selectFrom("apiKeys")
      .select([...columns, "hash", "revokedAt"])
      .execute();
    const askedAt = performance.now();
    const clock = await readClock(this.#db.kysely);
    const keyring: Keyring = {
      everHadKey: rows.length > 0,
      now: () => clock + performance.now() - askedAt,
      byHash: new Map(),
    };
    for (const { hash, revokedAt, ...key } of rows)
      if (revokedAt === null) keyring.byHash.set(hash.replace(limitedPrefix, ""), key);
    if (epoch === this.#coherence.epochOf("keys")) this.#keyring = keyring;
    return keyring;
  }
}
