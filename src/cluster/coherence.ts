import { setTimeout } from "node:timers/promises";
import { type Database, onlyRow } from "../db/database.ts";
import { afterCommit } from "../db/errors.ts";
import type { Listener } from "../db/listener.ts";

export type Topic = "cache" | "keys";

/** How long a replica may serve from memory after renewing. It outlasts two missed renewals. */
export const leaseMs = 3000;
/** This margin allows for a clock that runs a little slow. */
const marginMs = 100;

const findLaggards = {
  name: "find_laggards",
  text: `
    select epoch, exists (select from ticketq.replicas r where r.epoch < e.epoch and lease_until > clock_timestamp()) as lagging
    from (select coalesce($1, sum(value)) as epoch from ticketq.epochs) e`,
};

/**
 * Lets a replica answer from memory and never be older than a write that has returned. It may do so only
 * while it holds a lease, and a writer waits until every replica has forgotten the topic or lost its lease.
 */
export class Coherence {
  readonly #db: Database;
  readonly #listener: Listener;
  readonly #epochs = new Map<Topic, number>();
  readonly #forgetters = new Map<Topic, () => unknown>();
  #leasedUntil = 0;
  #renewNow = (): void => {};

  constructor(db: Database, listener: Listener) {
    this.#db = db;
    this.#listener = listener;
  }

  get leased(): boolean {
    return performance.now() < this.#leasedUntil;
  }

  /** Changes whenever the topic is forgotten. What was read under an earlier epoch must not be kept. */
  epochOf(topic: Topic): number | undefined {
    return this.#epochs.get(topic);
  }

  onChange(topic: Topic, forget: () => unknown): void {
    this.#forgetters.set(topic, forget);
  }

  onRenewalWanted(renew: () => void): void {
    this.#renewNow = renew;
  }

  /**
   * Runs after each renewal, which was sent at `sentAt`. It reads the epochs, forgets what is outdated, and only then
   * confirms them. In another order, a writer could return while stale values are still served.
   */
  async renewed(replicaId: string, sentAt: number): Promise<void> {
    const epochs = await this.#db.kysely
      .selectFrom("epochs")
      .selectAll()
      .$narrowType<{ topic: Topic }>()
      .execute();
    for (const { topic, value } of epochs) {
      if (this.#epochs.get(topic) === value) continue;
      this.#epochs.set(topic, value);
      await this.#forgetters.get(topic)?.();
    }
    this.#leasedUntil = sentAt + leaseMs - marginMs;
    const epoch = epochs.reduce((sum, { value }) => sum + value, 0);
    await this.#db.kysely
      .updateTable("replicas")
      .set({ epoch })
      .where("id", "=", replicaId)
      .where("epoch", "<>", epoch)
      .execute();
  }

  giveUpLease(): void {
    this.#leasedUntil = 0;
  }

  /** Call after a write that raised an epoch has committed. Returns when no replica can serve what came before. */
  async publish(): Promise<void> {
    // A lease granted from now on comes with the new epoch, so there is no need to wait longer than one lease.
    const deadline = performance.now() + leaseMs + marginMs;
    this.#renewNow();
    await this.#listener.send("cluster", [""]);
    let epoch: number | null = null;
    for (let pauseMs = 1; performance.now() < deadline; pauseMs = Math.min(2 * pauseMs, 50)) {
      await setTimeout(pauseMs);
      const row: { epoch: number; lagging: boolean } = onlyRow(
        await afterCommit(() => this.#db.run(findLaggards, [epoch])),
      );
      if (!row.lagging) return;
      epoch = row.epoch;
    }
  }
}
