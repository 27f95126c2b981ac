import { randomUUID } from "node:crypto";
import pg from "pg";
import type { Log } from "../model/log.ts";
import type { Database } from "./database.ts";
import { describeError } from "./errors.ts";
import { connectionTo } from "./open-database.ts";
import { type PeriodicTask, runPeriodically } from "./periodic.ts";
import { isDirect } from "./session.ts";

const probeEveryMs = 2000;
const notify = { name: "notify", text: "select pg_notify($1, payload) from unnest($2::text[]) payload" };

/**
 * Carries notifications between replicas. One may be lost, so everything that waits for them also polls. The listener
 * checks its connection by sending itself a notification through the pool, since a proxy that swallows bytes, or a
 * pooler that drops LISTEN, raises no error.
 */
export class Listener {
  /** Whether notifications are arriving. The embedded database has no other replica to hear from. */
  healthy: boolean;
  readonly #self = randomUUID().slice(0, 8);
  readonly #probeChannel = `ticketq_probe_${this.#self}`;
  readonly #handlers = new Map<string, (subject: string) => void>();
  readonly #db: Database;
  readonly #log: Log;
  #client: pg.Client | undefined;
  #loop: PeriodicTask | undefined;
  #heard = false;
  #reported: boolean | undefined;

  constructor(db: Database, log: Log) {
    this.#db = db;
    this.#log = log;
    this.healthy = db.embedded;
  }

  on(topic: string, handler: (subject: string) => void): void {
    this.#handlers.set(topic, handler);
  }

  /**
   * Notifies the other replicas. This is not part of the write's transaction, because Postgres commits transactions
   * that call NOTIFY one at a time.
   */
  async send(topic: string, subjects: string[]): Promise<void> {
    if (this.#db.embedded) return;
    const payloads = subjects.map((subject) => `${this.#self} ${topic} ${subject}`);
    await this.#db.run(notify, ["ticketq", payloads]).catch(() => {});
  }

  /** With `trusted`, it listens even through a pooler, which the user has said keeps a session for each client. */
  start(url: string, trusted: boolean): void {
    this.#loop = runPeriodically("listen", probeEveryMs, this.#log, () => this.#probe(url, trusted));
  }

  async stop(): Promise<void> {
    const stopped = this.#loop?.stop();
    this.#drop();
    await stopped;
    this.#drop();
  }

  async #probe(url: string, trusted: boolean): Promise<void> {
    if (this.#client && !this.#heard) this.#lose("the probe was not heard");
    try {
      if (!this.#client) await this.#connect(url, trusted);
      if (!this.#client) return;
      this.#heard = false;
      await this.#db.run(notify, [this.#probeChannel, [""]]);
    } catch (error) {
      this.#lose(describeError(error).reason);
    }
  }

  async #connect(url: string, trusted: boolean): Promise<void> {
    const client = new pg.Client({
      ...connectionTo(url),
      connectionTimeoutMillis: 3000,
      query_timeout: 3000,
    });
    this.#client = client;
    client.on("notification", (notification) => this.#receive(notification));
    client.on("error", (error) => {
      if (this.#client !== client) return;
      const wasHealthy = this.healthy;
      this.#lose(error.message);
      if (wasHealthy) this.#loop?.wake();
    });
    await client.connect();
    const { rows } = await client.query<{ pid: number }>("select pg_backend_pid() as pid");
    if (!trusted && !isDirect(client, rows[0]?.pid)) {
      // The pooler would hand the listening backend, and ticketq's notifications with it, to its other clients.
      this.#lose("DATABASE_URL leads to a pooler. Set TICKETQ_DIRECT_DATABASE_URL to Postgres itself");
      void this.#loop?.stop();
      return;
    }
    await client.query(`listen ticketq; listen ${this.#probeChannel}`);
  }

  #receive({ channel, payload = "" }: pg.Notification): void {
    if (channel === this.#probeChannel) {
      if (this.#reported === false) this.#log.info({}, "notifications arrive again");
      this.#heard = this.healthy = this.#reported = true;
      return;
    }
    const [sender, topic = "", subject = ""] = payload.split(" ");
    if (sender !== this.#self) this.#handlers.get(topic)?.(subject);
  }

  #lose(reason: string): void {
    if (!this.#client) return;
    if (this.#reported !== false) this.#log.warn({ reason }, "notifications do not arrive; polling instead");
    this.healthy = this.#reported = false;
    this.#drop();
  }

  /** The socket is destroyed, because an orderly close would wait for a peer that may never answer. */
  #drop(): void {
    const client = this.#client;
    this.#client = undefined;
    client?.connection.stream.destroy();
  }
}
