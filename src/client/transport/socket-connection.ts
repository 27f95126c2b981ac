import { type Client, createClient } from "graphql-ws/client";
import { errorFor, type TicketqError } from "../../model/errors.ts";
import { InFlightMap } from "../../model/in-flight-map.ts";
import type { Operation } from "./document.ts";
import { socketError } from "./errors.ts";
import type { Connection, Sink } from "./transport.ts";

interface Wire {
  readonly bytesRead: number;
}

export interface Socket {
  send(data: string): void;
  close(code?: number): void;
  /** Only `ws` has it. It does not wait for a peer that may be gone. */
  terminate?(): void;
  /** Only `ws` has it. It shows the bytes of a message that is still arriving. */
  on?(event: "upgrade", listener: (response: { socket: Wire }) => void): unknown;
}

export type SocketClass = new (url: string, protocol: string) => Socket;

export type Key = string | (() => string | Promise<string>);

export interface ConnectionOptions {
  key: Key | undefined;
  heartbeatMs: number;
  webSocket: SocketClass;
}

const silentBeatsAllowed = 2;

/** One socket to one replica. It never reconnects: only its callers know what is safe to send again. */
export class SocketConnection implements Connection {
  connected = false;
  dead = false;
  retired = false;
  /** The key that it has presented. */
  key: string | undefined;
  readonly #url: string;
  readonly #client: Client;
  readonly #heartbeat: ReturnType<typeof setInterval>;
  readonly #open = new InFlightMap<number, { sink: Sink; dispose(): void }>();
  #socket: Socket | undefined;
  #lastId = 0;
  #silentBeats = 0;
  #wire: Wire | undefined;
  #bytesRead = 0;

  constructor(url: string, { key, heartbeatMs, webSocket }: ConnectionOptions) {
    this.#url = url;
    const keep = (socket: Socket): void => {
      this.#socket = socket;
      socket.on?.("upgrade", (response) => {
        this.#wire = response.socket;
      });
    };
    this.#client = createClient({
      url,
      // graphql-ws shows its socket only once it is open, too late to drop one that hangs while opening.
      webSocketImpl: class extends webSocket {
        constructor(address: string, protocol: string) {
          super(address, protocol);
          keep(this);
        }
      },
      connectionParams: async () => {
        this.key = typeof key === "function" ? await key() : key;
        if (typeof key === "function" && typeof this.key !== "string")
          throw new Error("The key function did not give a string");
        return this.key === undefined ? undefined : { authorization: `Bearer ${this.key}` };
      },
      lazy: false,
      retryAttempts: 0,
      generateID: () => String(this.#lastId),
      onNonLazyError: (cause) => this.close(socketError(url, cause)),
      on: {
        connected: () => {
          this.connected = true;
        },
        message: () => {
          this.#silentBeats = 0;
        },
        pong: (received, payload) => {
          if (received && typeof payload?.withdrawn === "number") this.#end(payload.withdrawn);
        },
        error: (event) => this.close(socketError(url, event)),
        closed: (event) => this.close(socketError(url, event)),
      },
    });
    this.#heartbeat = setInterval(() => this.#beat(), heartbeatMs);
  }

  open(operation: Operation, sink: Sink): number {
    const id = ++this.#lastId;
    const dispose = this.#client.subscribe(operation, {
      next: (answer) => sink.next(answer),
      complete: () => this.#end(id),
      error: (cause) => {
        if (!Array.isArray(cause)) return this.#end(id, socketError(this.#url, cause));
        sink.next({ errors: cause });
        this.#end(id);
      },
    });
    this.#open.set(id, { sink, dispose });
    return id;
  }

  forget(id: number): void {
    this.#open.get(id)?.dispose();
    this.#open.delete(id);
  }

  answered(id: number): void {
    this.#open.delete(id);
  }

  /** It sends a ping after the stop, and once the pong has come, no answer can follow. */
  withdraw(id: number): void {
    if (!this.connected) {
      this.#end(id);
      return;
    }
    // graphql-ws sends an operation a few microtasks after `open`, and this must not overtake it.
    setTimeout(() => {
      if (!this.#open.get(id)) return;
      this.#socket?.send(JSON.stringify({ type: "complete", id: String(id) }));
      this.#socket?.send(JSON.stringify({ type: "ping", payload: { withdrawn: id } }));
    });
  }

  close(reason: TicketqError): void {
    if (this.dead) return;
    this.dead = true;
    clearInterval(this.#heartbeat);
    for (const id of this.#open.keys()) this.#end(id, reason);
    Promise.resolve(this.#client.dispose()).catch(() => {});
    if (this.#socket?.terminate) this.#socket.terminate();
    else this.#socket?.close(1000);
  }

  #end(id: number, error?: TicketqError): void {
    const sink = this.#open.get(id)?.sink;
    this.forget(id);
    sink?.end(error);
  }

  /** Counts unanswered heartbeats rather than time, so that a stall of this process is not blamed on the replica. */
  #beat(): void {
    const bytesRead = this.#wire?.bytesRead ?? 0;
    if (bytesRead > this.#bytesRead) this.#silentBeats = 0;
    this.#bytesRead = bytesRead;
    if (this.retired && this.#open.size === 0) {
      this.close(errorFor("CONNECTION_LOST", "The connection has been replaced."));
    } else if (++this.#silentBeats > silentBeatsAllowed) {
      this.close(errorFor("NO_ANSWER", "The replica stopped answering."));
    } else if (this.connected) {
      this.#socket?.send('{"type":"ping"}');
    }
  }
}
