import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import type { ExecutionArgs } from "graphql";
import { CloseCode, handleProtocols, makeServer } from "graphql-ws";
import { type WebSocket, WebSocketServer } from "ws";
import { callerLeft, type Results } from "../graphql/execution/executor.ts";
import type { Operation } from "../graphql/execution/prepare.ts";
import { schema } from "../graphql/schema.ts";
import { Cancellation } from "../model/caller.ts";
import { errorFor, hasCode, hasReason } from "../model/errors.ts";
import { InFlightMap } from "../model/in-flight-map.ts";
import { limits } from "../model/limits.ts";
import { markInexactNumbers } from "../model/numbers.ts";
import { awaitsVerification, type Credentials } from "./authenticator.ts";
import type { Calls } from "./calls.ts";
import { socketIntake } from "./socket-intake.ts";
import { type Sender, socketSender } from "./socket-sender.ts";

interface Connection {
  request: IncomingMessage;
  credentials: Credentials;
  admitted: boolean;
  /** Why its token was refused, for the close frame. */
  refusal?: string;
  sender: Sender;
  operations: InFlightMap<string, { cancellation: Cancellation; payload: object; release(): void }>;
  /** The size of the message being handled. */
  messageBytes: number;
}

interface Call {
  id: string;
  sender: Sender;
  operation: Operation;
  credentials: Credentials;
  cancellation: Cancellation;
}

export interface WebSocketTransport {
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  /** Closes every socket with 1001, which tells graphql-ws clients to reconnect. */
  close(): Promise<void>;
}

const maxOperations = 10_000;
const tooManyOperations = errorFor(
  "TOO_MANY_OPERATIONS",
  `A connection may have at most ${maxOperations} operations open.`,
);
const pingEveryMs = 30_000;

/** GraphQL over WebSocket. graphql-ws speaks the protocol; `calls` runs the operations. */
export function webSocketTransport(calls: Calls, report: (error: unknown) => void): WebSocketTransport {
  const run = ({ contextValue, variableValues }: ExecutionArgs): Promise<Results> => {
    const { operation, credentials, cancellation } = contextValue as Call;
    return calls.run(operation, variableValues, credentials, cancellation);
  };

  /** graphql-ws would serialise a result again for each subscriber, so they are sent from here, and it sees only the end. */
  async function subscribe(args: ExecutionArgs): Promise<Results> {
    const results = await run(args);
    if (!(Symbol.asyncIterator in results)) return results;
    const { id, sender } = args.contextValue as Call;
    const sending: AsyncIterableIterator<never> = {
      [Symbol.asyncIterator]: () => sending,
      async next() {
        for await (const result of results) {
          const drained = sender.sendResult(id, result);
          if (drained) await drained;
        }
        return { done: true, value: undefined };
      },
      async return() {
        await results.return?.();
        return { done: true, value: undefined };
      },
    };
    return sending;
  }

  const protocol = makeServer<Record<string, unknown> | undefined, Connection>({
    async onConnect({ connectionParams, extra }) {
      const { headers } = extra.request;
      extra.credentials = calls.authenticator.credentials(
        headers,
        connectionParams?.authorization ?? connectionParams?.Authorization,
      );
      try {
        await calls.authenticator.admit(extra.credentials);
      } catch (error) {
        if (hasReason(error, "INVALID_TOKEN", "TOKEN_EXPIRED"))
          extra.refusal = `${error.reason}: ${error.message}`;
        if (hasCode(error, "UNAUTHENTICATED", "FORBIDDEN")) return false;
        // During an outage the connection stands, and each operation gets the error.
      }
      extra.admitted = true;
      return true;
    },
    onSubscribe({ extra }, id, payload) {
      const { query, operationName, variables } = payload;
      const operation = calls.executor.prepare(query, operationName);
      if (Array.isArray(operation)) return operation;
      const cancellation = new Cancellation();
      try {
        if (extra.operations.size >= maxOperations) throw tooManyOperations;
        const { release } = calls.budget.hold(extra.credentials.callerId, extra.messageBytes);
        extra.operations.set(id, { cancellation, payload, release });
      } catch (error) {
        return [calls.executor.errorOf(error)];
      }
      const contextValue: Call = {
        id,
        sender: extra.sender,
        operation,
        credentials: extra.credentials,
        cancellation,
      };
      return {
        schema,
        document: operation.document,
        operationName: operation.name,
        variableValues: variables,
        contextValue,
      };
    },
    execute: run,
    subscribe,
    onComplete({ extra }, id, payload) {
      // A client that gave up on an operation may already have used its id again.
      if (extra.operations.get(id)?.payload === payload) endOperation(extra, id);
    },
  });

  function endOperation({ operations }: Connection, id: string): void {
    const operation = operations.get(id);
    if (!operation) return;
    operations.delete(id);
    operation.cancellation.abort(callerLeft);
    operation.release();
  }

  const watchIntake = socketIntake();

  function serve(ws: WebSocket, socket: Duplex, request: IncomingMessage): void {
    const connection: Connection = {
      request,
      credentials: calls.authenticator.credentials(request.headers),
      admitted: false,
      sender: socketSender(ws, request.socket, calls.budget, () => connection.credentials.callerId),
      operations: new InFlightMap(),
      messageBytes: 0,
    };
    watchIntake(ws, socket, () => connection.admitted && !awaitsVerification(connection.credentials));
    const closed = protocol.opened(
      {
        protocol: ws.protocol,
        send: connection.sender.send,
        close: (code, reason) => ws.close(code, closeReason(connection.refusal ?? reason ?? "")),
        onMessage: (handle) =>
          ws.on("message", (data) => {
            const text = String(data);
            connection.messageBytes = text.length;
            const completedId = completedOperation(text);
            if (completedId !== undefined) endOperation(connection, completedId);
            handle(markInexactNumbers(text)).catch((error: unknown) => {
              report(error);
              ws.close(CloseCode.InternalServerError);
            });
          }),
      },
      connection,
    );

    // A peer that vanished sends no close. One that reads slowly still answers, or is still draining.
    let alive = true;
    const sign = (): void => {
      alive = true;
    };
    socket.on("data", sign).on("drain", sign);
    const pinger = setInterval(() => {
      if (!alive && ws.bufferedAmount === 0) return ws.terminate();
      alive = false;
      ws.ping();
    }, pingEveryMs);

    // ws closes the socket itself after an error, with the code that names it.
    ws.on("error", () => {});
    ws.once("close", (code, reason) => {
      clearInterval(pinger);
      for (const id of connection.operations.keys()) endOperation(connection, id);
      closed(code, String(reason)).catch(report);
    });
  }

  const server = new WebSocketServer({ noServer: true, maxPayload: limits.requestBytes, handleProtocols });
  return {
    upgrade: (request, socket, head) =>
      server.handleUpgrade(request, socket, head, (ws) => serve(ws, socket, request)),
    async close() {
      for (const ws of server.clients) ws.close(1001, "The replica is stopping");
      const impatience = setTimeout(() => {
        for (const ws of server.clients) ws.terminate();
      }, 1000);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(impatience);
    },
  };
}

/** A close frame has room for 123 bytes. */
function closeReason(text: string): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(123)).read);
}

/** graphql-ws has no hook for a client that gives up on a query or mutation, such as a waiting claim. */
function completedOperation(text: string): string | undefined {
  if (text.length > 500 || !text.includes('"complete"')) return undefined;
  try {
    const { type, id } = JSON.parse(text);
    return type === "complete" ? id : undefined;
  } catch {
    return undefined;
  }
}
