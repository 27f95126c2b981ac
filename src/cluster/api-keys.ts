import { hash, randomBytes } from "node:crypto";
import { sql } from "kysely";
import type { Database } from "../db/database.ts";
import { loader } from "../db/loader.ts";
import { inTransaction, type Trx } from "../db/transaction.ts";
import type { ApiKey, Role } from "../model/access.ts";
import { checkIdentifier, checkText, type Maybe, mapItems } from "../model/checks.ts";
import { badInput } from "../model/errors.ts";
import type { Instant } from "../model/ticket.ts";
import type { Coherence } from "./coherence.ts";

export const hashKey = (secret: string): string => hash("sha256", secret);

/** Every usable key. With all of them in memory, a wrong key costs no statement and evicts nothing. */
export interface Keyring {
  everHadKey: boolean;
  /** `validUntil` is on this process's monotonic clock, measured from the database's. */
  byHash: Map<string, { key: ApiKey; validUntil: number }>;
}

export interface NewKey {
  name: string;
  roles: Role[];
  queues?: Maybe<string[]>;
  expiresAt?: Maybe<Instant>;
}

const columns = ["id", "name", "roles", "queues", "createdAt", "expiresAt"] as const;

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

  async create({ name, roles, queues, expiresAt }: NewKey): Promise<{ apiKey: ApiKey; secret: string }> {
    checkText("name", name);
    if (roles.length === 0) throw badInput("roles", "must have a role");
    if (queues?.length === 0)
      throw badInput("queues", "must name a queue, or be left out to mean every queue");
    mapItems("queues", queues ?? [], (queue) => checkIdentifier("", queue));

    const secret = `tq_${randomBytes(32).toString("base64url")}`;
    const values = {
      hash: hashKey(secret),
      name,
      roles: [...new Set(roles)],
      queues: queues ?? null,
      expiresAt: expiresAt == null ? null : new Date(expiresAt),
    };
    const apiKey = await this.#write(async (trx) => {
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
    const askedAt = performance.now();
    const rows = await this.#db.kysely
      .selectFrom("apiKeys")
      .select([...columns, "hash", "revokedAt", sql<Instant>`now()`.as("now")])
      .execute();
    const keyring: Keyring = { everHadKey: rows.length > 0, byHash: new Map() };
    for (const { hash, revokedAt, now, ...key } of rows) {
      const validUntil = askedAt + (key.expiresAt ?? Number.POSITIVE_INFINITY) - now;
      if (revokedAt === null) keyring.byHash.set(hash, { key, validUntil });
    }
    if (epoch === this.#coherence.epochOf("keys")) this.#keyring = keyring;
    return keyring;
  }
}
