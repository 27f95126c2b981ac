import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import type { Database } from "../db/database.ts";
import type { Listener } from "../db/listener.ts";
import { type PeriodicTask, runPeriodically } from "../db/periodic.ts";
import { release } from "../db/release.ts";
import { hasReason } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import type { Instant } from "../model/ticket.ts";
import { type Coherence, leaseMs } from "./coherence.ts";

export interface Replica {
  id: string;
  address: string;
  version: string;
  startedAt: Instant;
}

const renewEveryMs = 1000;

/** This replica's entry in the cluster, and its view of the others. */
export class Registry {
  readonly id: string = randomUUID();
  readonly #db: Database;
  readonly #listener: Listener;
  readonly #coherence: Coherence;
  readonly #log: Log;
  #others = new Map<string, Replica>();
  #startedAt: Date | undefined;
  #loop: PeriodicTask | undefined;

  constructor(db: Database, listener: Listener, coherence: Coherence, log: Log) {
    this.#coherence = coherence;
    this.#db = db;
    this.#listener = listener;
    this.#log = log;
    listener.on("cluster", () => this.#loop?.wake());
    coherence.onRenewalWanted(() => this.#loop?.wake());
  }

  /** Throws if this release is too old for the database. If it becomes so later, `onTooOld` is told why. */
  async join(address: string, onTooOld: (reason: string) => void): Promise<void> {
    // Whoever used the embedded database before has gone, since this process holds its lock.
    if (this.#db.embedded) await this.#db.kysely.deleteFrom("replicas").execute();
    const dead = this.#db.kysely
      .selectFrom("replicas")
      .select("id")
      .where("leaseUntil", "<", sql<Instant>`now() - interval '1 minute'`);
    await this.#db.kysely.deleteFrom("replicas").where("id", "in", dead.forUpdate().skipLocked()).execute();
    await this.#renew(address);
    this.#loop = runPeriodically("renew replica", renewEveryMs, this.#log, () =>
      this.#renew(address).catch((error: unknown) => {
        if (!hasReason(error, "RELEASE_TOO_OLD")) throw error;
        onTooOld(error.message);
      }),
    );
    await this.#listener.send("cluster", [""]);
  }

  async leave(): Promise<void> {
    await this.#loop?.stop();
    this.#coherence.giveUpLease();
    await this.#db.kysely.deleteFrom("replicas").where("id", "=", this.id).execute();
    await this.#listener.send("cluster", [""]);
  }

  replicas(): Promise<Replica[]> {
    return this.#db.kysely
      .selectFrom("replicas")
      .select(["id", "address", "version", "startedAt"])
      .where("leaseUntil", ">", sql<Instant>`clock_timestamp()`)
      .orderBy("startedAt")
      .execute();
  }

  async #renew(address: string): Promise<void> {
    const sentAt = performance.now();
    const leaseUntil = sql<Date>`clock_timestamp() + ${leaseMs} * interval '1 millisecond'`;
    const { startedAt } = await this.#db.kysely
      .insertInto("replicas")
      .values({ id: this.id, address, version: release, startedAt: this.#startedAt, leaseUntil })
      .onConflict((conflict) => conflict.column("id").doUpdateSet({ leaseUntil }))
      .returning("startedAt")
      .executeTakeFirstOrThrow();
    this.#startedAt = new Date(startedAt);
    await this.#coherence.renewed(this.id, sentAt);
    this.#report(await this.replicas());
  }

  #report(alive: Replica[]): void {
    const others = new Map(alive.filter(({ id }) => id !== this.id).map((replica) => [replica.id, replica]));
    for (const { id, address } of others.values()) {
      if (!this.#others.has(id)) this.#log.info({ replica: id, address }, "a replica joined");
    }
    for (const { id, address } of this.#others.values()) {
      if (!others.has(id)) this.#log.info({ replica: id, address }, "a replica left");
    }
    this.#others = others;
  }
}
