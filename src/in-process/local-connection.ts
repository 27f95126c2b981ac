import type { Answer, Operation } from "../client/transport/document.ts";
import type { Connection, Sink, Transport } from "../client/transport/transport.ts";
import { callerLeft } from "../graphql/execution/executor.ts";
import { Cancellation } from "../model/caller.ts";
import { errorFor, type TicketqError } from "../model/errors.ts";
import { InFlightMap } from "../model/in-flight-map.ts";
import { ownProgram } from "../server/authenticator.ts";
import type { Calls } from "../server/calls.ts";

/** Values cross as they would over a socket, so neither side can change what the other holds. */
const copy = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** Hands a client's operations to the replica in the same process. It is the only connection of its transport. */
export class LocalConnection implements Connection, Transport {
  readonly count = 1;
  readonly connected = true;
  retired = false;
  readonly #calls: Calls;
  readonly #closing = new AbortController();
  readonly #open = new InFlightMap<number, { sink: Sink; cancellation: Cancellation }>();
  #lastId = 0;

  constructor(calls: Calls) {
    this.#calls = calls;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  connection(): Connection {
    this.closed.throwIfAborted();
    return this;
  }

  avoid(): void {}

  canRenewKey(): boolean {
    return false;
  }

  open({ query, variables }: Operation, sink: Sink): number {
    const id = ++this.#lastId;
    const cancellation = new Cancellation();
    this.#open.set(id, { sink, cancellation });
    queueMicrotask(() => {
      this.#run(id, { query, variables }, cancellation).then(
        () => this.#end(id),
        (cause: unknown) => this.#end(id, errorFor("INTERNAL", "The answer could not be read.", { cause })),
      );
    });
    return id;
  }

  forget(id: number): void {
    const operation = this.#open.get(id);
    this.#open.delete(id);
    operation?.cancellation.abort(callerLeft);
  }

  answered(id: number): void {
    this.forget(id);
  }

  /** An answer that the replica has committed to is only some promises away, so it comes before the next turn. */
  withdraw(id: number): void {
    setImmediate(() => this.#end(id));
  }

  close(): void {
    const reason = errorFor("CLIENT_CLOSED", "The client is closed.");
    this.#closing.abort(reason);
    for (const id of this.#open.keys()) this.#end(id, reason);
  }

  async #run(id: number, { query, variables }: Operation, cancellation: Cancellation): Promise<void> {
    if (cancellation.reason) return;
    const deliver = (answer: Answer): void => this.#open.get(id)?.sink.next(answer);
    const operation = this.#calls.executor.prepare(query);
    if (Array.isArray(operation)) return deliver(copy({ errors: operation }));

    const results = await this.#calls.run(operation, copy(variables), ownProgram, cancellation);
    if (!(Symbol.asyncIterator in results)) return deliver(copy(results));
    for await (const { text } of results) deliver(JSON.parse(text));
  }

  #end(id: number, error?: TicketqError): void {
    const sink = this.#open.get(id)?.sink;
    this.forget(id);
    sink?.end(error);
  }
}
