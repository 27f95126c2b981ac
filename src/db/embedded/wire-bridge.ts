import { Duplex } from "node:stream";
import type { Backend } from "./backend.ts";

type Done = (error?: Error | null) => void;

/** Query, Sync and Flush: the messages after which a client waits for a reply. */
const AWAITS_REPLY = new Set(["Q", "S", "H"]);
const TERMINATE = "X";

/**
 * Stands in for pg's socket. It relies on pg writing one whole message at a time,
 * so nothing is ever reassembled.
 */
export class WireBridge extends Duplex {
  readonly #attach: (bridge: WireBridge) => Promise<Backend>;
  #backend: Backend | undefined;
  #pending: Buffer[] = [];

  constructor(attach: (bridge: WireBridge) => Promise<Backend>) {
    super();
    this.#attach = attach;
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  // pg calls these on any socket.
  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}

  override _read(): void {}

  override _write(chunk: Buffer, _encoding: BufferEncoding, done: Done): void {
    const backend = this.#backend;
    if (!backend) {
      this.#startSession().then(() => done(), done);
      return;
    }
    const type = chunk.toString("latin1", 0, 1);
    if (type !== TERMINATE) this.#pending.push(chunk);
    // Postgres blocks the thread, so timers and sockets get a turn before every query.
    if (AWAITS_REPLY.has(type)) setImmediate(() => this.#runPending(backend, done));
    else done();
  }

  override _final(done: Done): void {
    this.push(null);
    done();
  }

  async #startSession(): Promise<void> {
    const backend = await this.#attach(this);
    if (this.destroyed) return;
    backend.exchange(resetSession());
    this.#backend = backend;
    this.push(greeting(backend.pid));
  }

  #runPending(backend: Backend, done: Done): void {
    let reply: Buffer;
    try {
      // By now the session may belong to another connection.
      if (this.destroyed) throw new Error("The connection is closed");
      reply = backend.exchange(Buffer.concat(this.#pending.splice(0)));
    } catch (error) {
      done(error as Error);
      return;
    }
    this.push(reply);
    done();
  }
}

/** The first rollback stops Sync from committing half a batch. After an error, only Sync is listened to. */
function resetSession(): Buffer {
  const query = (text: string): Buffer => message("Q", Buffer.from(`${text}\0`));
  return Buffer.concat([query("rollback"), message("S"), query("rollback"), query("discard all")]);
}

/** AuthenticationOk, BackendKeyData and ReadyForQuery. */
function greeting(pid: number): Buffer {
  return Buffer.concat([
    message("R", int32(0)),
    message("K", int32(pid), int32(0)),
    message("Z", Buffer.from("I")),
  ]);
}

function message(type: string, ...fields: Buffer[]): Buffer {
  const body = Buffer.concat(fields);
  return Buffer.concat([Buffer.from(type), int32(4 + body.length), body]);
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}
