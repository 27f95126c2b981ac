import { badInput, errorFor, hasReason } from "../../model/errors.ts";
import { type ConnectionOptions, SocketConnection } from "./socket-connection.ts";
import type { Connection, Transport } from "./transport.ts";

/** Keeps to one replica, so that calls can merge there, until it fails. */
export class Replicas implements Transport {
  readonly #urls: string[];
  readonly #options: ConnectionOptions;
  readonly #connections: (SocketConnection | undefined)[] = [];
  #retired: SocketConnection[] = [];
  readonly #closing = new AbortController();
  #current = 0;

  constructor(urls: string[], options: ConnectionOptions) {
    if (urls.length === 0) throw badInput("url", "must name a replica");
    this.#urls = urls.map(socketUrl);
    this.#options = options;
  }

  get count(): number {
    return this.#urls.length;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  connection(): Connection {
    this.closed.throwIfAborted();
    const known = this.#connections[this.#current];
    if (known && !known.dead && !known.retired) return known;
    this.#retired = [...this.#retired, ...(known ? [known] : [])].filter(({ dead }) => !dead);
    const connection = new SocketConnection(this.#urls[this.#current] ?? "", this.#options);
    this.#connections[this.#current] = connection;
    return connection;
  }

  /**
   * Switches to the next replica once, however many calls failed on this one. A live connection stays open for the
   * calls still on it.
   */
  avoid(connection: Connection): void {
    if (this.#connections[this.#current] === connection) this.#current = (this.#current + 1) % this.count;
  }

  /** The key that is in use, once a connection has asked for it. */
  get key(): string | undefined {
    return this.#connections[this.#current]?.key;
  }

  canRenewKey(error: unknown): boolean {
    return (
      typeof this.#options.key === "function" && hasReason(error, "TOKEN_EXPIRED") && error.applied === false
    );
  }

  close(): void {
    const reason = errorFor("CLIENT_CLOSED", "The client is closed.");
    this.#closing.abort(reason);
    for (const connection of [...this.#connections, ...this.#retired]) connection?.close(reason);
  }
}

function socketUrl(url: string): string {
  if (!/^(http|ws)s?:\/\//.test(url) || !URL.canParse(url)) {
    throw badInput("url", "must be like http://127.0.0.1:4000/graphql");
  }
  return url.replace(/^http/, "ws");
}
