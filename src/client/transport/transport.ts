import type { TicketqError } from "../../model/errors.ts";
import type { Answer, Operation } from "./document.ts";

export interface Sink {
  next(answer: Answer): void;
  /** Called once at most, and not after `forget`. */
  end(error?: TicketqError): void;
}

/** Carries operations to one replica, over a socket or within the process. */
export interface Connection {
  /** False while nothing can have reached the replica. */
  readonly connected: boolean;
  /** Set it to have the connection close once nothing is open on it. */
  retired: boolean;
  /** Starts an operation, and gives its id. The sink is not called before that. */
  open(operation: Operation, sink: Sink): number;
  /** Stops an operation. */
  forget(id: number): void;
  /** Lets go of an operation whose answer has come, without telling the replica what it already knows. */
  answered(id: number): void;
  /** Stops an operation, but still delivers an answer that is already on its way. */
  withdraw(id: number): void;
}

/** How a client reaches its replicas. */
export interface Transport {
  /** How many replicas it can try. */
  readonly count: number;
  readonly closed: AbortSignal;
  connection(): Connection;
  /** Turns to the next replica, since a call failed on this connection. */
  avoid(connection: Connection): void;
  /** Whether a call failed only because its token had expired, and the client can ask for another. */
  canRenewKey(error: unknown): boolean;
  close(): void;
}
